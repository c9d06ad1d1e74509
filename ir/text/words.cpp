#include "ir/text/words.h"

namespace lowerc::ir {

const std::vector<Word<EventRole>>& roleWords() {
  using enum EventRole;
  static const std::vector<Word<EventRole>> words = {{"none", None},
                                                     {"send", Send},
                                                     {"receive", Receive},
                                                     {"reply", Reply},
                                                     {"receive_reply", ReceiveReply},
                                                     {"partner_send", PartnerSend},
                                                     {"partner_reply", PartnerReply},
                                                     {"partner_silence", PartnerSilence},
                                                     {"transport", Transport},
                                                     {"addressee", Addressee},
                                                     {"address", Address},
                                                     {"channel", Channel},
                                                     {"fault", Fault},
                                                     {"catch", Catch},
                                                     {"unhandled", Unhandled},
                                                     {"fault_data", FaultData},
                                                     {"exit", Exit},
                                                     {"end", End},
                                                     {"unanswered", Unanswered},
                                                     {"race", Race},
                                                     {"set_timer", SetTimer},
                                                     {"timeout", Timeout},
                                                     {"start", Start},
                                                     {"complete", Complete},
                                                     {"skip", Skip},
                                                     {"stage", Stage},
                                                     {"set_links", SetLinks},
                                                     {"interrupt", Interrupt}};
  return words;
}

const std::vector<Word<Shape>>& shapeWords() {
  using enum Shape;
  static const std::vector<Word<Shape>> words = {{"plain", Plain},
                                                 {"process", Process},
                                                 {"step", Step},
                                                 {"scope", Scope},
                                                 {"sequence", Sequence},
                                                 {"parallel", Parallel},
                                                 {"choice", Choice},
                                                 {"case", Case},
                                                 {"select", Select},
                                                 {"loop", Loop},
                                                 {"fault_handler", FaultHandler},
                                                 {"handler", Handler},
                                                 {"request", Request},
                                                 {"reply", Reply},
                                                 {"abort", Abort},
                                                 {"variable", Variable},
                                                 {"link", Link},
                                                 {"partner", Partner},
                                                 {"operation", Operation},
                                                 {"message", Message},
                                                 {"constraint", Constraint},
                                                 {"unused", Unused}};
  return words;
}

} // namespace lowerc::ir

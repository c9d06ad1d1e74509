#include "tools/lowerc/driver.h"

#include <iostream>

int main(int argc, char** argv) {
  return lowerc::driver::run({argv + 1, argv + argc}, std::cout, std::cerr);
}

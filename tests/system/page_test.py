"""The HTML report, in headless Chromium. With LOWERC_SCREENSHOTS set to a folder, each test leaves a picture there."""

import html
import os
import shutil
import unittest

from program import LOAN, ProgramTest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.keys import Keys


@unittest.skipUnless(shutil.which("chromedriver"), "it needs chromedriver")
class PageTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                     "disable-component-update", "disable-sync", "window-size=1400,900"):
            options.add_argument("--" + flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        if folder := os.environ.get("LOWERC_SCREENSHOTS"):
            self.browser.save_screenshot(os.path.join(folder, self._testMethodName + ".png"))
        # The page's policy forbids loading anything, so an attempt would show here.
        self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, *arguments, **options):
        result = self.lowerc(*arguments, "--format=html", "-o", "page.html", **options)
        self.browser.get((self.folder / "page.html").as_uri())
        return result

    def press(self, *keys):
        self.browser.find_element("tag name", "body").send_keys(*keys)

    def texts(self, selector):
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((each) => !each.closest("[hidden]")).map((each) => each.textContent);"""
        return [" ".join(text.split()) for text in self.browser.execute_script(script, selector)]

    def messages(self):
        arrows = self.browser.find_elements("css selector", "section:not([hidden]) .message")
        return [(arrow.get_attribute("data-from"), arrow.get_attribute("data-to")) for arrow in arrows]

    def test_loan(self):
        self.assertEqual(self.open("check", *LOAN).returncode, 1)
        self.assertIn("holds deadlock-free", self.texts("nav a"))
        self.assertEqual(self.texts("nav [aria-current]"), ["violated big_loans_refused"])
        self.assertIn("isRisky", self.texts("#pictures .edge"))
        self.assertEqual(self.messages()[:3], [("customer", "loan"), ("loan", "approver"), ("approver", "loan")])
        self.press(Keys.RIGHT)
        self.assertEqual(self.texts("#pictures .now"), ["TakeRequest receive customer.request"])
        self.assertIn('<receive name="TakeRequest"', self.texts("#listings .now")[0])
        self.press("n")
        self.assertEqual(self.texts("nav [aria-current]"), ["holds paper_epistemic"])
        self.press("p", Keys.END, Keys.HOME, Keys.RIGHT * 9, Keys.LEFT)
        self.assertIn("9. loan: invoke(approve)", self.texts("li[aria-current]")[0])
        self.assertEqual(self.texts("#pictures .now"), ["Approve invoke approver.approve"])
        self.assertIn('<invoke name="Approve"', self.texts("#listings .now")[0])

    def test_messages_between_processes_reach_the_process(self):
        self.open("run", "examples/shop/shop.bpel", "examples/shop/client.bpel")
        self.assertLessEqual({("Client", "Shop"), ("Shop", "Client")}, set(self.messages()))

    def test_the_page_opens_at_a_cause_and_steps_on_to_its_dead_code(self):
        process = self.folder / "examples/shop/shop.bpel"
        process.write_text(process.read_text().replace("<from>$stock.available", "<from>$receipt.accepted"))
        self.open("check", process)
        self.assertEqual(self.texts("nav [aria-current]"), ["violated no-uninitialized-read"])
        self.assertIn("warning some code is not checked", self.texts("nav a"))
        self.press(Keys.END)
        self.assertEqual(self.texts("#pictures .now"), ["Confirm reply client.order"])
        self.assertIn('<reply name="Confirm"', self.texts("#listings .now")[0])

    def test_step_tree(self):
        self.open("check", "examples/auction/original.ljx", "examples/auction/auction.props")
        self.press(Keys.DOWN * 3)
        self.assertEqual(self.texts("#pictures .now"), ["Close Auction by Auctioneer"])
        self.assertIn("Accept One Bid → sequential by Auctioneer", self.texts("#pictures .node"))

    def test_configurations(self):
        self.open("check", "examples/webstore/shared-balance.sess")
        self.assertEqual(len(self.texts("#pictures .node")), 2)
        self.press(Keys.END)
        self.assertIn("Sale#1 at shipped", self.texts("#pictures .now"))
        self.assertEqual(self.messages()[-1], ("shop", "Courier#1"))

    def test_conversation(self):
        files = ["examples/login/" + name for name in ("login.wsdl", "login.wscl", "conflicting.clix")]
        self.open("check", *files, "--property=deadlock-free")
        self.assertEqual(self.texts("#pictures .now"), ["RegistrationRQ"])
        self.assertEqual(self.texts("#pictures .waiting"), ["within Registration"])
        self.assertEqual(self.messages()[:2], [("client", "service"), ("service", "client")])

    def test_many_models_with_a_bad_one(self):
        self.open("check", "--each", "examples/nets", "examples/crossing", self.write("bad.bpel", "\n<process"))
        self.assertIn("examples/nets/lease.spec", self.texts("nav h2"))
        self.assertIn("leased", self.texts("#pictures .node"))
        self.press("n" * 20)
        self.assertIn("[malformed-xml]", self.texts("li[aria-current]")[0])
        self.assertEqual(self.texts("#listings .now"), ["<process"])

    def test_names_stay_text(self):
        name = "</script><b id=\"x\">\\N&amp;'--> 審査"
        process = self.folder / LOAN[0]
        process.write_text(process.read_text().replace('name="Approve"', f'name="{html.escape(name)}"'))
        renamed = process.rename(process.with_name("<i id=x>.bpel"))
        self.open("run", renamed, "examples/loan-approval/loan.scenario")
        self.assertIn(name + " invoke approver.approve", self.texts("#pictures .node"))
        self.assertTrue(any(name in text for text in self.texts("li")))
        self.assertEqual(self.browser.find_elements("id", "x"), [])

    def test_without_graphviz_the_rest_is_there(self):
        result = self.open("check", *LOAN, env={"PATH": str(self.folder)})
        self.assertIn("[no-picture]", result.stderr)
        self.press(Keys.RIGHT)
        self.assertIn("TakeRequest", self.texts("#listings .now")[0])

"""Headless Chromium on a daemon's pages."""
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from support import TOP


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        # It reaches nothing but this machine.
        for flag in ("--headless=new", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-proxy-server",
                     "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"):
            options.add_argument(flag)
        options.accept_insecure_certs = True  # The tests' certificates sign themselves.
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
        self.driver.set_script_timeout(120)

    def emulate(self, width=1280, scheme="light", scripts=True, height=900):
        send = self.driver.execute_cdp_cmd
        send("Emulation.setDeviceMetricsOverride", {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
        send("Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]})
        send("Emulation.setScriptExecutionDisabled", {"value": not scripts})

    def until(self, condition):
        return WebDriverWait(self.driver, 60, 0.05, [Exception]).until(lambda _: condition())

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def find_all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def leave_by(self, action):
        """Does something that loads another page, and waits for that."""
        before = self.find("html")
        action()
        self.until(lambda: self.find("html") != before and self.run("return document.readyState") == "complete")

    def press(self, text):
        """Follows the first link or button of the page's content that has this text."""
        self.leave_by(self.driver.find_element(By.XPATH, f"//main//*[self::a or self::button][contains(., '{text}')]").click)

    def unfold(self, text):
        self.driver.find_element(By.XPATH, f"//summary[contains(., '{text}')]").click()

    def sign_in(self, daemon, then, token=None):
        self.driver.get(f"{daemon.url}/sign-in?next={then}")
        self.find("[name=token]").send_keys(token or daemon.token)
        self.press("Sign in")

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    @property
    def text(self):
        return self.find("main").text

    def console_errors(self):
        """Those since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] in ("SEVERE", "WARNING")]

    def accessibility_faults(self):
        self.run("if (!window.axe) {%s}" % (TOP / "node_modules/axe-core/axe.min.js").read_text())
        found = self.driver.execute_async_script("axe.run({resultTypes: ['violations']}).then(r => arguments[0](r.violations))")
        return [(fault["id"], fault["nodes"][0]["html"]) for fault in found if fault["impact"] in ("serious", "critical")]

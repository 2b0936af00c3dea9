"""Somebody at the page, who only clicks and types."""

from random import Random

from tests.web.kit import PATIENCE


class Visitor:
    def __init__(self, browser, server, width=1280, height=800):
        self.page = page = browser.new_page(viewport={"width": width, "height": height})
        self.server, self.trouble, self.dice = server, [], Random(1)
        self.address = server.address
        page.set_default_timeout(1000 * PATIENCE)
        page.on("pageerror", lambda error: self.trouble.append(error))
        page.on("request", self._note_stranger)
        page.add_init_script("localStorage.setItem('pace', '0')")
        page.goto(self.address)
        page.wait_for_selector(".tile")

    def _note_stranger(self, request):
        if not request.url.removeprefix("blob:").startswith(self.address):
            self.trouble.append(request.url)

    def settle(self):
        self.page.wait_for_selector("body:not([data-busy]) :is(.bar, .tile)", state="attached")

    def has(self, selector):
        return self.page.locator(selector).count() > 0

    def text(self, selector):
        return self.page.inner_text(selector, timeout=30_000)

    def click(self, selector):
        self.page.locator(selector).first.click(timeout=30_000)
        self.settle()

    def press(self, label):
        self.click(f'[data-key="{label}"]')

    def choose(self, label, value):
        self.page.select_option(f'select[data-key="{label}"]', str(value))

    def begin(self, game, kind="hand", seat=0, fairer=False):
        self.click(f"[data-game={game}]")
        self.choose("Play", kind)
        self.choose("Your seat", seat)
        if fairer:
            self.press("Use fairer house rules")
        self.page.click(".setup .primary")
        self.page.wait_for_selector(".bar")
        self.settle()

    def join(self, other):
        """Open the screen that another visitor has open."""
        self.page.goto(f"{self.address}#{other.page.url.partition('#')[2]}")
        self.page.wait_for_selector(".bar")
        self.settle()

    def follow(self, link):
        self.page.get_by_role("link", name=link, exact=True).click()
        self.page.wait_for_selector(".bar:not([aria-label='Your move'])")
        self.settle()

    def pick(self):
        """Any card or button that makes a move. A card in a fan shows only its left edge."""
        if self.has(".bar [data-urgent]"):
            return self.click(".bar [data-urgent]")
        choices = self.page.locator("[data-move]")
        choices.nth(self.dice.randrange(choices.count())).click(position={"x": 8, "y": 20})
        self.settle()

    def move(self):
        self.pick()
        while self.has(".so-far") and not self.has(".warning"):
            self.pick()

    def play_out(self):
        while not self.is_over:
            self.move()

    def take_the_hint(self):
        self.press("Hint")
        self.press("hint 0")
        self.press("Confirm")

    @property
    def is_over(self):
        return self.has("main.ended")

    @property
    def key(self):
        return self.page.url.split("/")[5]

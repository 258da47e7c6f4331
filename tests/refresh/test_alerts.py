"""Alerts, sent through Apprise to a receiver on loopback."""

import json
import re
from contextlib import chdir

import pytest

from melva_core import refresh
from melva_core.errors import MelvaError
from tests.refresh.origin import answer, stall
from tests.refresh.project import eventually
from tests.refresh.shop import Mug, listing, mugs, page

pytestmark = pytest.mark.slow

CHEAPER = "new.price < 0.95 * old.price"


class Inbox:
    def __init__(self, server):
        self.server, self.messages = server, []
        self.open()

    def open(self, reply=None):
        def take(handler):
            self.messages.append(json.loads(handler.body))
            handler.serve(reply or answer(200))

        self.server.pages["/secret-hook"] = take

    def close(self):
        self.server.pages["/secret-hook"] = answer(503)

    def take(self):
        messages, self.messages = self.messages, []
        return messages

    def take_prices(self):
        """For each message, the name, site, old price and new price of each row."""
        row = r"(.+) \((\w+)\)\nprice: ([\d.]+) £ → ([\d.]+) £"
        return [re.findall(row, message["message"]) for message in self.take()]


@pytest.fixture
def inbox(origin, monkeypatch):
    server = origin({})
    monkeypatch.setenv("ALERT_URL", f"{server.url.replace('http', 'json')}/secret-hook")
    return Inbox(server)


class Shop:
    def __init__(self, origin):
        self.stock = mugs(8)
        self.site = origin(listing(self.stock))
        self.settings = {"start": f"{self.site.url}/mugs", "follow": "pages", "depth": 0, "topic": "cups"}

    def price(self, number, pence):
        self.stock[number].pence = pence
        self.show()

    def show(self):
        self.site.pages = listing(self.stock)


def configure(project, view="mugs", when=CHEAPER, **shops):
    project.configure(**{name: shop.settings for name, shop in shops.items()})
    lines = ["", "[alerts.cheaper]", f'view = "{view}"', 'notify_env = "ALERT_URL"']
    with (project.folder / "melva.toml").open("a") as file:
        file.write("\n".join([*lines, f"when = {json.dumps(when)}" if when else ""]))


def test_a_week_of_two_shops_reports_every_fall_of_more_than_5_percent_and_nothing_else(
    project, origin, inbox
):
    north, south = Shop(origin), Shop(origin)
    configure(project, "cups", north=north, south=south)
    project.run()
    assert inbox.take() == []

    # Tuesday: two falls, one that is too small, a rise, and a cheap new mug that shifts the others.
    north.price(0, 400)
    north.price(1, 470)
    south.price(5, 500)
    south.price(2, 900)
    south.stock.insert(0, Mug("Plain cup", 100))
    south.show()
    project.run()
    assert inbox.take_prices() == [
        [("Ash beaker", "north", "4.50", "4.00"), ("Ochre beaker", "south", "6.25", "5.00")]
    ]

    # Wednesday: the run is killed with one shop read.
    north.price(7, 600)
    gate = south.site.gate("/mugs?page=2")
    process = project.start()
    eventually(gate.reached.is_set, "the second shop")
    process.kill()
    process.wait()
    gate.opened.set()
    assert inbox.take() == []

    # Thursday: one shop shows a maintenance page.
    south.site.pages = dict.fromkeys(south.site.pages, page("<p>We are back soon.</p>", "Maintenance"))
    project.run(expect=1)
    assert inbox.take_prices() == [[("Slate beaker", "north", "6.95", "6.00")]]

    # Friday: the receiver is down, and the shop is back with a fall.
    south.price(1, 300)
    inbox.close()
    said = project.run(expect=1).stderr
    assert "alerts.cheaper: the receiver in ALERT_URL did not take the message" in said
    assert "503" in said and "secret-hook" not in said
    assert project.last_run("status") == ("failed",)

    # Saturday: Friday's fall is undone. The run is killed while the receiver is slow to answer.
    south.price(1, 450)
    north.price(3, 500)
    falls = [("Ash beaker", "south", "4.50", "3.00"), ("Honey beaker", "north", "5.55", "5.00")]
    inbox.open(stall)
    process = project.start()
    eventually(lambda: inbox.messages, "the message")
    process.kill()
    process.wait()
    assert inbox.take_prices() == [falls]

    # Sunday: what may not have arrived is sent again, and then never more.
    inbox.open()
    project.run()
    assert inbox.take_prices() == [falls]
    project.run()
    assert inbox.take() == []

    week = project.melva("alerts", "--since", "7d").stdout
    assert week.startswith("cheaper: 5 changes in cups\n")
    assert f"{north.site.url}/mug/ash-beaker" in week
    assert project.melva("alerts").stdout == "cheaper: 0 changes in cups\n"


def test_a_new_alert_begins_with_its_first_run_and_sends_text_as_text(project, origin, inbox):
    shop = Shop(origin)
    project.configure(north=shop.settings)
    project.run()
    shop.price(0, 100)
    project.run()
    configure(project, when=None, north=shop)
    shop.stock[7:] = [Mug("<b>Big</b> *sale* @everyone".replace("<", "&lt;"), 300)]
    shop.show()
    assert "Sent the alert cheaper, with 2 changes." in project.run().stderr
    [message] = inbox.take()
    assert message["title"] == "cheaper: 2 changes in mugs"
    assert "<b>Big</b> *sale* @\u2060everyone (north): added\nprice: 3.00 £" in message["message"]
    assert "Slate beaker (north): removed" in message["message"]


def test_a_message_is_cut_to_what_its_service_takes_and_says_how_many_are_left_out(project, origin, inbox):
    stock = [Mug(f"Mug number {n}", 1000) for n in range(600)]
    shop = Shop(origin)
    configure(project, north=shop)
    for pence in (1000, 800):
        shop.site.pages = listing([Mug(mug.name, pence) for mug in stock], 300)
        project.run()
    [message] = inbox.take()
    listed, left_out = message["message"].count("→"), re.search(r"(\d+) more: ", message["message"])
    assert len(message["message"]) <= 32768 and listed > 300 and listed + int(left_out[1]) == 600


def test_refresh_sends_them_and_raises_if_it_cannot(project, origin, inbox):
    shop = Shop(origin)
    configure(project, north=shop)
    with chdir(project.folder):
        refresh()
        shop.price(0, 400)
        inbox.close()
        with pytest.raises(MelvaError, match="wait for the next run"):
            refresh()
        inbox.open()
        refresh()
    assert inbox.take_prices() == [[("Ash beaker", "north", "4.50", "4.00")]]


def test_a_deployed_run_sends_them_and_its_artifact_shows_the_changes(new_project, origin, inbox, services):
    from prefect.client.orchestration import get_client

    from melva_flows.configured import site_refresh

    project, shop = new_project(services.scheduler), Shop(origin)
    configure(project, north=shop)
    project.melva("run", "--engine", "inline")
    shop.price(0, 400)
    state = site_refresh(str(project.folder / "melva.toml"), "north", return_state=True)
    assert inbox.take_prices() == [[("Ash beaker", "north", "4.50", "4.00")]]
    with get_client(sync_client=True) as client:
        artifacts = [a for a in client.read_artifacts() if a.flow_run_id == state.state_details.flow_run_id]
    assert "price: 4.50 £ → 4.00 £" in artifacts[0].data


def test_a_sample_is_sent_on_request(project, origin, inbox):
    configure(project, north=Shop(origin))
    assert project.melva("alerts", "--test").returncode == 0
    assert [message["title"] for message in inbox.take()] == ["cheaper: a test"]
    inbox.close()
    assert project.melva("alerts", "--test").returncode == 1


@pytest.mark.parametrize(
    ("when", "cause"),
    [
        ("true; drop table _melva.rows", "more than one statement"),
        ("new.price <", "syntax error"),
        ("price < 5", 'column "price" not found'),
        ("cheaper(new.price)", "cheaper does not exist"),
        ("exists (from read_text('melva.toml'))", "no other file"),
    ],
)
def test_a_wrong_condition_is_refused_before_any_work(project, origin, inbox, when, cause):
    shop = Shop(origin)
    configure(project, when=when, north=shop)
    said = project.run(expect=2).stderr
    assert "alerts.cheaper: its condition" in said and cause in said
    assert shop.site.log == []


def test_so_is_a_wrong_view_column_or_receiver(project, origin, inbox, monkeypatch):
    shop = Shop(origin)
    configure(project, "mgus", north=shop)
    assert "did you mean mugs?" in project.run(expect=1).stderr  # It could not be known before.
    configure(project, north=shop)
    project.run()
    shop.site.take_log()
    configure(project, "mgus", north=shop)
    assert "there is no view or topic mgus; did you mean mugs?" in project.run(expect=2).stderr
    configure(project, when="new.prize < 5", north=shop)
    assert "prize" in project.run(expect=2).stderr
    configure(project, north=shop)
    monkeypatch.setenv("ALERT_URL", "pigeon://secret-hook")
    said = project.run(expect=2).stderr
    assert "ALERT_URL holds no URL that Apprise knows" in said and "secret-hook" not in said
    monkeypatch.delenv("ALERT_URL")
    assert "ALERT_URL is not set" in project.run(expect=2).stderr
    assert shop.site.log == []

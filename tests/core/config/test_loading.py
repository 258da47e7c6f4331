import re
from importlib.resources import files

import pytest

from melva_core.config.model import load_config
from melva_core.errors import UsageError

SITE = '[sites.shop]\nstart = "https://shop.example/"\n'


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "melva.toml").write_text(text)
        return load_config(tmp_path / "melva.toml")

    return load


def test_a_site_becomes_a_plan_with_paths_beside_the_file(load, tmp_path):
    config = load("""
        retention_days = 30
        [sites.shop]
        start = ["https://shop.example/", "saved"]
        include = "/teas/*"
        rate = 2
        headers_env = { Authorization = "SHOP_TOKEN" }
        steps = [{ click = "#all" }, { wait = 2 }]
        genetic = { lambda = 0.5 }
    """)
    plan = config.plan("shop")
    assert (plan.site.key, plan.site.name, plan.retention_days) == ("shop", "shop", 30)
    assert (plan.site.urls, plan.site.paths) == (("https://shop.example/",), (str(tmp_path / "saved"),))
    assert (plan.crawl.include, plan.crawl.rate, plan.crawl.robots) == (("/teas/*",), 2, True)
    assert [(step.click, step.wait) for step in plan.settings.steps] == [("#all", None), (None, 2)]
    assert plan.settings.genetic.lambda_ == 0.5
    assert config.path(config.database) == tmp_path / "melva.duckdb"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('databse = "x"', "no setting databse; did you mean database?"),
        ('[site.shop]\nstart = "x"', "no setting site; did you mean sites?"),
        ('[sites.shop]\nstrat = "x"', "no setting sites.shop.strat; did you mean start?"),
        ("[sites.shop]", "sites.shop.start is missing"),
        ('[sites.shop]\nstart = "htps://shop.example"', "begins with http:// or https://"),
        ('[sites."a/b"]\nstart = "x"', "'a/b' cannot be a site's name"),
        (SITE + "max-pages = 3", "did you mean max_pages?"),
        (SITE + 'render = "alway"', "sites.shop.render cannot be 'alway'; did you mean always?"),
        (SITE + "depth = true", "sites.shop.depth cannot be True"),
        (SITE + "rate = 0", "sites.shop.rate cannot be 0"),
        (SITE + 'steps = [{ clik = "a" }]', "sites.shop.steps[0].clik; did you mean click?"),
        (SITE + 'steps = [{ click = "a", wait = 1 }]', "one wait or one click"),
        (SITE + 'steps = [{ fill = "Town" }]', "one fill or select with its value"),
        (SITE + 'login = { url = "https://a.example", user_env = "A" }', "did you mean username_env?"),
        (SITE + 'login = { url = "/in", username_env = "A", password_env = "B" }', "login: its url is"),
        (
            SITE + 'login = { url = "http://a", username_env = "A", password_env = "p@ss" }',
            "not their values",
        ),
        (SITE + "genetic = { lamda = 1 }", "did you mean lambda?"),
        (SITE + "learning = { round = 1 }", "did you mean rounds?"),
        (SITE + 'schedule = "0 6 * *"', "not a cron schedule (wrong number of fields)"),
        (SITE + 'schedule = "daily"', "did you mean @daily?"),
        (SITE + 'timezone = "Europe/Dubln"', "did you mean Europe/Dublin?"),
        (SITE + 'timezone = "tokyo"', "did you mean Asia/Tokyo?"),
        (SITE + "rate =", "not valid TOML"),
    ],
)
def test_a_slip_is_named_with_what_was_meant(load, text, message):
    with pytest.raises(UsageError, match=rf"melva\.toml: .*{re.escape(message)}"):
        load(text)


@pytest.mark.parametrize(
    "line",
    [
        'proxy_env = "http://me:hunter2@proxy.example"',
        'headers_env = { Authorization = "Bearer hunter2" }',
        'headers_env = "Authorization: hunter2"',
        'cookies = "id=hunter2"',
    ],
)
def test_a_secret_written_into_the_file_is_refused_and_not_repeated(load, line):
    with pytest.raises(UsageError, match="_env") as raised:
        load(SITE + line)
    assert "hunter2" not in str(raised.value)


def test_the_starter_is_valid_as_it_is_and_with_every_line_in_use(load):
    starter = files("melva_core.config").joinpath("starter.toml").read_text()
    assert load(starter).sites == {}
    assert load(re.sub(r"(?m)^# (?=\[|\w+ = )", "", starter)).sites["shop"].topic == "teas"

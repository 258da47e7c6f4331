"""Every limit on input, set well above what real pages reach."""

MAX_PAGE_BYTES = 64 * 2**20  # After decompression.
MAX_GRID_SLOTS = 2_000_000  # Rows times columns, once spans are laid out.
MAX_STYLESHEET_BYTES = 8 * 2**20  # Each, after decompression.
MAX_STYLESHEETS = 100  # For one page, imports included.
MAX_CONTENT_CODINGS = 3  # Layers of compression on one body. Each takes a buffer of its own.
MAX_REDIRECTS = 20  # As in the Fetch standard.
MAX_REFRESHES = 5  # Redirects by Refresh headers or tags, in a row.
MAX_REFRESH_SECONDS = 10  # A page that waits longer before it leads on is meant to be read.
MAX_FETCH_SECONDS = 180.0  # For one response, however steadily it trickles.
MAX_ELEMENTS = 2_000_000  # In one page.
MAX_DEPTH = 510  # Elements within elements. From 512 on, browsers flatten the tree and tables fall apart.
MAX_CSS_DEPTH = 16  # Sheets that import sheets, nested rules, and variables that name variables.
MAX_CSS_VALUE_CHARS = 10_000  # A value once its variables are filled in, or a nested selector.
MAX_JSON_LD_DEPTH = 64  # Objects and arrays within one another.
MAX_JSON_LD_VALUES = 100_000  # Of one page, in nodes with an @id that lie two or more properties deep.
MAX_EMBEDDED_CHARS = 16 * 2**20  # Of the scripts of one page that are searched for JSON.
MAX_EMBEDDED_FAILURES = 100  # Objects in one script that begin as JSON and are none.
MAX_MICRODATA_STEPS = 1_000_000  # Elements and texts that are read for the microdata of one page.
MAX_LIST_CARDS = 100_000  # In one list of one page.
MAX_CARD_ELEMENTS = 50_000
MAX_LIST_FIELDS = 500  # Of the cards of one kind of list, with those that are left out.
MAX_RENDER_SECONDS = 30.0  # For one page in Chromium, from the first byte to the snapshot.
MAX_SETTLE_SECONDS = 10.0  # Of those, waiting for its requests and scripts to come to rest.

# A Prefect task costs as much as several pages, so batches are large; these bound their memory.
MAX_BATCH_PAGES = 640
MAX_BATCH_BYTES = 40 * 2**20
MAX_DEFAULT_WORKERS = 8  # Each takes seconds to start, and may hold a browser.
LOCK_WAIT_SECONDS = 30  # For another process to close the database.
CONNECT_SECONDS = 5  # For a Prefect server or Dask scheduler that is said to be running.
WORKER_WAIT_SECONDS = 30  # For the first worker of such a scheduler.
SERVER_SILENCE_SECONDS = 20  # Of the Prefect server, after which a run gives up.
SERVICE_START_SECONDS = 180
SERVICE_STOP_SECONDS = 5

# Crawling.
FETCH_THREADS = 4  # For one batch.
MAX_ROBOTS_BYTES = 512 * 2**10  # RFC 9309, 2.5, asks for 500 KiB. The rest is ignored.
MAX_CRAWL_DELAY_SECONDS = 300.0
BACKOFF_SECONDS = 0.5  # Before the first retry. It doubles with each.
MAX_HOLD_SECONDS = 60.0  # Of a backoff or a Retry-After.
FAILURES_BEFORE_NO_RETRY = 4  # URLs of one host in a row.
STALLS_BEFORE_REST = 8  # URLs of one host in a row that timed out or were told to wait.
HOST_REST_SECONDS = 120.0
MAX_CACHE_BYTES = 64 * 2**20  # Style sheets and scripts that a process keeps for one run.
MAX_CACHED_RUNS = 8
MAX_SITEMAP_BYTES = 50 * 2**20  # After decompression, as in the Sitemaps protocol.
MAX_SITEMAPS = 200
MAX_SITEMAP_URLS = 500_000
MAX_URL_CHARS = 2000
MAX_PATH_SEGMENTS = 20
MAX_SEGMENT_REPEATS = 3
MAX_QUERY_SHAPES = 32  # Combinations of parameter names on one path.
MAX_QUERY_MIXES = 1000  # URLs of one path that only recombine values seen before.
MIXES_PER_VALUE = 10  # More of them for each distinct value, as for a catalogue in several languages.
MAX_FUTURE_DATES = 50  # URLs that differ in nothing but a date after next year.
MAX_PAST_DATES = 400  # The same, for dates further back than this:
CALENDAR_YEARS_BACK = 30
MAX_PENDING_SECONDS = 22.0  # In place of MAX_SETTLE_SECONDS, while a page's requests are unanswered.
MAX_STEP_SECONDS = 10.0  # For the element of one browser step to appear.
MAX_LOAD_MORE = 500  # Presses of a "load more" control, or scrolls, on one page.
MAX_LOAD_MORE_SECONDS = 300.0  # For all of them.

# What the report shows. It says how much it left out.
REPORT_SITES = 30
REPORT_RUNS = 6
REPORT_DATASETS = 40
REPORT_RELATIONS = 100
REPORT_LIST_ROWS = 25  # Of oddities, rejections, rounds and problems.
REPORT_CHANGES = 15
REPORT_EXAMPLES = 3  # Patterns and values of a relation, or cells in a correction.
REPORT_SAMPLE_ROWS = 10
REPORT_SAMPLE_COLUMNS = 10
REPORT_CARD_TEXTS = 24
REPORT_VIEW_ROWS = 6
REPORT_VIEW_COLUMNS = 16
REPORT_CELL_CHARS = 80
REPORT_TEXT_CHARS = 400  # Of a message, a pattern or an address.
ODD_PAGES_NAMED = 3  # Of those that are odd in one way.
ODDITIES_PRINTED = 12  # Ways of being odd, in the summary of one site.
MAX_ADDRESS_SHAPES = 10_000  # That are counted, to tell whether a page's address is like the others.
NOTEBOOK_ROWS = 30
NOTEBOOK_COLUMNS = 20
MAX_VIEWS = 1000  # Of one site's tables. The rest are in `records`.
MAX_VIEW_COLUMNS = 500
MAX_NAME_CHARS = 60  # Of a view or a column.

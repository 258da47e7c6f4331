-- The private tables. Times are TIMESTAMP in UTC, because a bare Python client needs pytz for TIMESTAMPTZ.
-- There are no keys or indexes: they slow bulk loads, and the one writer keeps rows unique.
CREATE SCHEMA IF NOT EXISTS _melva;
CREATE SCHEMA IF NOT EXISTS data;
CREATE SCHEMA IF NOT EXISTS history;
CREATE SCHEMA IF NOT EXISTS diff;
CREATE SCHEMA IF NOT EXISTS topics;
CREATE TABLE IF NOT EXISTS _melva.format AS SELECT 0 AS version;

-- Sites and runs.
CREATE TABLE IF NOT EXISTS _melva.sites (
    key VARCHAR, name VARCHAR, stale VARCHAR,
    crawl_since TIMESTAMP,  -- The start of a crawl that has not ended.
    views_due BOOLEAN, accept_loss BOOLEAN, retype BOOLEAN,  -- What was asked of the next build of its views.
    logged_run BIGINT,  -- The last run whose changes are in the log.
    signs_misled BOOLEAN  -- Pages changed although their `signs` had not, so none is skipped.
);
CREATE TABLE IF NOT EXISTS _melva.runs (
    run_id BIGINT, key VARCHAR, flow VARCHAR, flow_run_id VARCHAR, sites VARCHAR[], status VARCHAR,
    started_at TIMESTAMP, finished_at TIMESTAMP,
    pages BIGINT DEFAULT 0, changed_pages BIGINT DEFAULT 0, tables BIGINT DEFAULT 0, records BIGINT DEFAULT 0,
    failures BIGINT DEFAULT 0, notices BIGINT DEFAULT 0, triples BIGINT DEFAULT 0, fetched BIGINT DEFAULT 0,
    unchanged_pages BIGINT DEFAULT 0, extracted BIGINT DEFAULT 0, retired_pages BIGINT DEFAULT 0,
    changes BIGINT DEFAULT 0, cards BIGINT DEFAULT 0,
    reader VARCHAR,  -- Differs whenever another Melva could read the same page another way.
    skipped_pages BIGINT DEFAULT 0
);
CREATE TABLE IF NOT EXISTS _melva.packages (key VARCHAR, written_at TIMESTAMP);
CREATE TABLE IF NOT EXISTS _melva.problems (
    run_id BIGINT, site VARCHAR, url VARCHAR, stage VARCHAR, message VARCHAR, failure BOOLEAN,
    loss VARCHAR  -- What `--accept-loss` would accept in the next run.
);

-- The crawl state, and the pages themselves.
CREATE TABLE IF NOT EXISTS _melva.addresses (
    site VARCHAR, url VARCHAR, depth INTEGER, page_url VARCHAR, etag VARCHAR, last_modified VARCHAR,
    terms VARCHAR, checked_at TIMESTAMP, gone_since TIMESTAMP, fingerprint VARCHAR,
    signs VARCHAR  -- With `max_age`, its card and sitemap date when it was checked. See `Signs`.
);
CREATE TABLE IF NOT EXISTS _melva.blobs (hash VARCHAR, size BIGINT, zstd BLOB);
CREATE TABLE IF NOT EXISTS _melva.pages (
    site VARCHAR, url VARCHAR, status SMALLINT, fetched_at TIMESTAMP, run_id BIGINT,
    content_type VARCHAR, language VARCHAR,
    body_hash VARCHAR, snapshot_hash VARCHAR, stylesheets STRUCT(url VARCHAR, hash VARCHAR)[],
    content_hash VARCHAR, content_language VARCHAR,
    ending TINYINT, failed_requests VARCHAR[],  -- How whole it came, to judge its next version by.
    stale VARCHAR,  -- Why the last attempt to refresh it failed, if it did.
    next_link VARCHAR,  -- The next page that its Link header names.
    served_at TIMESTAMP,  -- NULL for a saved file.
    feed BLOB,  -- How to read it from the data behind it. See `Feed`.
    look VARCHAR,  -- Whether rendering it gave more. See `Look`.
    paging_headers VARCHAR
);

-- Listings: where each page leads, and which pages were read because a listing led to them.
CREATE TABLE IF NOT EXISTS _melva.leads (
    site VARCHAR, url VARCHAR, content_hash VARCHAR,
    next_page VARCHAR, control VARCHAR, is_listing BOOLEAN, records BLOB, items VARCHAR[],
    canonical VARCHAR,  -- The address that the page gives as its own.
    listed BLOB, table_index INTEGER, counts STRUCT(number BIGINT, plainness INTEGER, wording VARCHAR)[],
    item_names VARCHAR[], is_data BOOLEAN, is_guess BOOLEAN
);
-- Each listing as it was when its end was last believed. See `KnownListing`.
CREATE TABLE IF NOT EXISTS _melva.listings (
    site VARCHAR, url VARCHAR, table_index INTEGER, pages INTEGER, had_last_page BOOLEAN,
    found BIGINT, repeats BIGINT, listed BLOB, stated BIGINT, wording VARCHAR, complete BOOLEAN,
    start VARCHAR  -- The address of its first page.
);
CREATE TABLE IF NOT EXISTS _melva.followed (
    site VARCHAR, url VARCHAR,
    listing VARCHAR,  -- The address of its first page.
    page_number INTEGER,  -- From 2. NULL for the page of a record.
    record VARCHAR  -- That record's name, as in `leads.item_names`.
);
-- The pages of the listings whose end the last crawl could not believe. Their views are held.
CREATE TABLE IF NOT EXISTS _melva.breaks (site VARCHAR, url VARCHAR, unread VARCHAR, reason VARCHAR);

-- What the extractors gave. A page is due for one whose version or content_hash is out of date.
CREATE TABLE IF NOT EXISTS _melva.extractions (
    site VARCHAR, url VARCHAR, extractor VARCHAR, version VARCHAR, content_hash VARCHAR, rows_hash VARCHAR,
    changed_in BIGINT,  -- The last run that changed its rows.
    content_in BIGINT  -- The last run that found other content. NULL if that was before format 3.
);
CREATE TABLE IF NOT EXISTS _melva.record_sets (
    site VARCHAR, url VARCHAR, extractor VARCHAR, set_index INTEGER,
    layout VARCHAR, caption VARCHAR, confidence DOUBLE, columns VARCHAR[], template VARCHAR
);
-- Every version of every row. The values of a matrix or an entity also have a history of their own:
-- `since` is set on one that is older than its version, and `kept` on one that outlived it.
CREATE TABLE IF NOT EXISTS _melva.rows (
    site VARCHAR, url VARCHAR, extractor VARCHAR, set_index INTEGER,
    layout VARCHAR, row_index INTEGER, label VARCHAR, key VARCHAR,
    label_links VARCHAR[], label_datetime VARCHAR, footer VARCHAR,
    fields STRUCT(
        name VARCHAR, text VARCHAR, links VARCHAR[], cell INTEGER, heading VARCHAR,
        xpath VARCHAR, confidence DOUBLE, round INTEGER, pattern_index INTEGER, datetime VARCHAR,
        model VARCHAR, record_index INTEGER, since TIMESTAMP, kept BOOLEAN, type VARCHAR
    )[],
    valid_from TIMESTAMP, valid_to TIMESTAMP,
    shape VARCHAR,  -- Of its record set, once the version has ended.
    row_id BIGINT
);
CREATE TABLE IF NOT EXISTS _melva.changes (
    run_id BIGINT, changed_at TIMESTAMP, site VARCHAR, url VARCHAR, entity VARCHAR, table_index INTEGER,
    relation VARCHAR, kind VARCHAR, before JSON, after JSON
);

-- How the tables were read.
CREATE TABLE IF NOT EXISTS _melva.cells (
    site VARCHAR, url VARCHAR, table_index INTEGER, cell_index INTEGER, row_index INTEGER, col_index INTEGER,
    row_span INTEGER, col_span INTEGER, text VARCHAR, role VARCHAR, links VARCHAR[]
);
CREATE TABLE IF NOT EXISTS _melva.rejections (site VARCHAR, url VARCHAR, table_index INTEGER, reason VARCHAR);
CREATE TABLE IF NOT EXISTS _melva.signatures (
    site VARCHAR, url VARCHAR, table_index INTEGER, template VARCHAR, content VARCHAR, claims BOOLEAN,
    signature VARCHAR
);
CREATE TABLE IF NOT EXISTS _melva.decisions (site VARCHAR, template VARCHAR, decision VARCHAR);

-- How the lists were read.
CREATE TABLE IF NOT EXISTS _melva.list_signatures (
    site VARCHAR, url VARCHAR, template VARCHAR, claims BOOLEAN, likeness VARCHAR, reading VARCHAR,
    cards INTEGER, size INTEGER, zstd BLOB,  -- The signature, as compressed JSON.
    settled BOOLEAN DEFAULT false  -- The site's templates have been decided since it was written.
);
CREATE TABLE IF NOT EXISTS _melva.list_templates (site VARCHAR, position INTEGER, template VARCHAR);

-- The type of each page's item, and the sites whose seeds are from their items and cards.
CREATE TABLE IF NOT EXISTS _melva.items (site VARCHAR, url VARCHAR, type VARCHAR, keys VARCHAR[]);
CREATE TABLE IF NOT EXISTS _melva.supplies (site VARCHAR, types VARCHAR[], pages INTEGER, least INTEGER);

-- A person's own fields: as the last refresh had them, what each matched, and with which a view was published.
CREATE TABLE IF NOT EXISTS _melva.own_settings (site VARCHAR, settings JSON);
CREATE TABLE IF NOT EXISTS _melva.own_matches (
    site VARCHAR, url VARCHAR, extractor VARCHAR, set_index INTEGER, definition VARCHAR,
    records INTEGER, found INTEGER, several INTEGER, replaces BOOLEAN
);
CREATE TABLE IF NOT EXISTS _melva.own_columns (
    site VARCHAR, view_id INTEGER, name VARCHAR, definition VARCHAR,
    pages JSON  -- By URL, its records and how many had a value.
);

-- What was learnt from seeds.
CREATE TABLE IF NOT EXISTS _melva.models (model VARCHAR, run_id BIGINT, settings JSON, weights BLOB);
CREATE TABLE IF NOT EXISTS _melva.seeds (
    model VARCHAR, file VARCHAR, line INTEGER, page VARCHAR, relation VARCHAR, value VARCHAR
);
CREATE TABLE IF NOT EXISTS _melva.rules (site VARCHAR, model VARCHAR, request VARCHAR, rules VARCHAR);
-- What a person has taught a site by `seed-expand`, beyond what melva.toml says.
CREATE TABLE IF NOT EXISTS _melva.taught (site VARCHAR, request JSON);
CREATE TABLE IF NOT EXISTS _melva.triple_corrections (site VARCHAR, corrections VARCHAR);
-- The pages that gave no triple, and are not plainly listings or the like.
CREATE TABLE IF NOT EXISTS _melva.blanks (site VARCHAR, url VARCHAR, extractor VARCHAR, blank VARCHAR);
-- The rules that are in use.
CREATE TABLE IF NOT EXISTS _melva.patterns (
    site VARCHAR, pattern_index INTEGER, relation VARCHAR, pattern VARCHAR, round INTEGER, model VARCHAR,
    origin VARCHAR, support INTEGER, confidence DOUBLE
);

-- The typed views. The rows of view N are in the table _melva.rows_N, and their versions in _melva.history_N.
CREATE TABLE IF NOT EXISTS _melva.view_settings (site VARCHAR, settings JSON);
CREATE TABLE IF NOT EXISTS _melva.views (
    site VARCHAR, view_id INTEGER, view_name VARCHAR, given_name VARCHAR, kind VARCHAR, layout VARCHAR,
    table_count BIGINT, row_count BIGINT, fingerprint VARCHAR,
    type_settings VARCHAR, total_labels VARCHAR[], stale VARCHAR,
    shown_run BIGINT, language VARCHAR,  -- The run whose rows it shows, and the language of their pages.
    first_run BIGINT  -- The first in which it had rows.
);
-- The versions of each view's records. Each has the texts of the stored row in which it was last seen.
CREATE TABLE IF NOT EXISTS _melva.versions (
    site VARCHAR, view_id INTEGER, row_id BIGINT, valid_from TIMESTAMP, valid_to TIMESTAMP,
    follows BIGINT,  -- The row of the version that it replaces.
    -- The runs in which the site began it, and ended it with no successor. NULL if only the reading changed.
    added_in BIGINT, removed_in BIGINT,
    redefined VARCHAR[]  -- The columns that were read another way in the version that it replaces.
);
-- For each alert, the last run of each site whose changes have been sent.
CREATE TABLE IF NOT EXISTS _melva.alerts (site VARCHAR, name VARCHAR, sent_run BIGINT);
-- How a column used to be read, for the rows that had ended by `until`.
CREATE TABLE IF NOT EXISTS _melva.past_readings (
    site VARCHAR, view_id INTEGER, field VARCHAR, kind VARCHAR, type VARCHAR, convention VARCHAR, until TIMESTAMP
);
CREATE TABLE IF NOT EXISTS _melva.view_columns (
    site VARCHAR, view_id INTEGER, position INTEGER, column_name VARCHAR, label VARCHAR, field VARCHAR,
    suffix VARCHAR, type VARCHAR, kind VARCHAR, doubt VARCHAR, convention VARCHAR
);
CREATE TABLE IF NOT EXISTS _melva.view_shapes (site VARCHAR, view_id INTEGER, shape VARCHAR);
CREATE TABLE IF NOT EXISTS _melva.view_tables (
    site VARCHAR, view_id INTEGER, url VARCHAR, table_index INTEGER, shape VARCHAR, rows_hash VARCHAR,
    extractor VARCHAR DEFAULT 'tables',
    digest UBIGINT  -- Of this table's own rows, where rows_hash is of its whole page.
);
-- The views of the shapes that rows no longer have, and labels that go on an earlier one's column.
CREATE TABLE IF NOT EXISTS _melva.past_shapes (site VARCHAR, view_id INTEGER, shape VARCHAR);
CREATE TABLE IF NOT EXISTS _melva.rewordings (site VARCHAR, view_id INTEGER, label VARCHAR, earlier VARCHAR);
-- The runs after which a view kept its last good rows.
CREATE TABLE IF NOT EXISTS _melva.holds (site VARCHAR, view_id INTEGER, run_id BIGINT);
CREATE TABLE IF NOT EXISTS _melva.misfits (
    site VARCHAR, view_id INTEGER, column_name VARCHAR, url VARCHAR, text VARCHAR
);

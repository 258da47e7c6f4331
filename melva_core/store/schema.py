"""The private tables, the public views over them, and the steps from one version to the next."""

from duckdb import DuckDBPyConnection

# Times are TIMESTAMP in UTC, because a bare Python client cannot fetch TIMESTAMPTZ without pytz.
# There are no keys or indexes: they slow bulk loads, and the one writer keeps rows unique.
_FIRST_TABLES = """
CREATE SCHEMA _melva;
CREATE TABLE _melva.format AS SELECT 0 AS version;
CREATE TABLE _melva.sites (key VARCHAR, name VARCHAR, sweep_since TIMESTAMP, stale VARCHAR);
CREATE TABLE _melva.runs (
    run_id BIGINT, key VARCHAR, flow VARCHAR, flow_run_id VARCHAR, sites VARCHAR[], status VARCHAR,
    started_at TIMESTAMP, finished_at TIMESTAMP,
    pages BIGINT DEFAULT 0, changed_pages BIGINT DEFAULT 0, tables BIGINT DEFAULT 0, records BIGINT DEFAULT 0,
    failures BIGINT DEFAULT 0, notices BIGINT DEFAULT 0, triples BIGINT DEFAULT 0, fetched BIGINT DEFAULT 0,
    unchanged_pages BIGINT DEFAULT 0, extracted BIGINT DEFAULT 0, retired_pages BIGINT DEFAULT 0,
    changes BIGINT DEFAULT 0
);
CREATE TABLE _melva.deliveries (key VARCHAR, landed_at TIMESTAMP);
CREATE TABLE _melva.visits (
    site VARCHAR, url VARCHAR, depth INTEGER, page_url VARCHAR, etag VARCHAR, last_modified VARCHAR,
    terms VARCHAR, checked_at TIMESTAMP, gone_since TIMESTAMP
);
CREATE TABLE _melva.changes (
    run_id BIGINT, changed_at TIMESTAMP, site VARCHAR, url VARCHAR, entity VARCHAR, table_index INTEGER,
    relation VARCHAR, kind VARCHAR, before JSON, after JSON
);
CREATE TABLE _melva.blobs (hash VARCHAR, size BIGINT, zstd BLOB);
CREATE TABLE _melva.pages (
    site VARCHAR, url VARCHAR, status SMALLINT, fetched_at TIMESTAMP, run_id BIGINT,
    content_type VARCHAR, language VARCHAR,
    body_hash VARCHAR, snapshot_hash VARCHAR, stylesheets STRUCT(url VARCHAR, hash VARCHAR)[],
    content_hash VARCHAR, extractor VARCHAR, rows_hash VARCHAR
);
CREATE TABLE _melva.tables (
    site VARCHAR, url VARCHAR, table_index INTEGER, layout VARCHAR, caption VARCHAR, confidence DOUBLE
);
CREATE TABLE _melva.records (
    site VARCHAR, url VARCHAR, table_index INTEGER, record_index INTEGER, data JSON,
    valid_from TIMESTAMP, valid_to TIMESTAMP
);
CREATE TABLE _melva.cells (
    site VARCHAR, url VARCHAR, table_index INTEGER, cell_index INTEGER, row_index INTEGER, col_index INTEGER,
    row_span INTEGER, col_span INTEGER, text VARCHAR, role VARCHAR, links VARCHAR[]
);
CREATE TABLE _melva.rejections (site VARCHAR, url VARCHAR, table_index INTEGER, reason VARCHAR);
CREATE TABLE _melva.traces (
    site VARCHAR, url VARCHAR, table_index INTEGER, family VARCHAR, content VARCHAR, claims BOOLEAN,
        trace VARCHAR
);
CREATE TABLE _melva.readings (site VARCHAR, family VARCHAR, verdict VARCHAR);
CREATE TABLE _melva.problems (
    run_id BIGINT, site VARCHAR, url VARCHAR, stage VARCHAR, message VARCHAR, failure BOOLEAN
);
CREATE TABLE _melva.models (model VARCHAR, run_id BIGINT, settings JSON, weights BLOB);
CREATE TABLE _melva.seeds (
    model VARCHAR, file VARCHAR, line INTEGER, page VARCHAR, relation VARCHAR, value VARCHAR
);
CREATE TABLE _melva.rules (site VARCHAR, model VARCHAR, request VARCHAR, rules VARCHAR);
CREATE TABLE _melva.patterns (
    site VARCHAR, pattern_index INTEGER, relation VARCHAR, pattern VARCHAR, round INTEGER, model VARCHAR,
    origin VARCHAR, support INTEGER, confidence DOUBLE
);
CREATE TABLE _melva.extractions (site VARCHAR, url VARCHAR, model VARCHAR, fingerprint VARCHAR);
CREATE TABLE _melva.triples (
    site VARCHAR, url VARCHAR, subject VARCHAR, relation VARCHAR, object VARCHAR, confidence DOUBLE,
    xpath VARCHAR, round INTEGER, model VARCHAR, pattern_index INTEGER,
    valid_from TIMESTAMP, valid_to TIMESTAMP
);
CREATE SCHEMA data;
CREATE TABLE _melva.view_settings (site VARCHAR, settings JSON);
CREATE TABLE _melva.views (
    site VARCHAR, view_id INTEGER, view_name VARCHAR, given_name VARCHAR, kind VARCHAR, layout VARCHAR,
    table_count BIGINT, row_count BIGINT, fingerprint VARCHAR
);
CREATE TABLE _melva.view_columns (
    site VARCHAR, view_id INTEGER, position INTEGER, column_name VARCHAR, label VARCHAR, field VARCHAR,
    suffix VARCHAR, type VARCHAR, kind VARCHAR, doubt VARCHAR, reader VARCHAR
);
CREATE TABLE _melva.view_shapes (site VARCHAR, view_id INTEGER, shape VARCHAR);
CREATE TABLE _melva.view_tables (
    site VARCHAR, view_id INTEGER, url VARCHAR, table_index INTEGER, shape VARCHAR, rows_hash VARCHAR
);
"""

# Step N takes a file from version N to N + 1. A step that was released is never edited.
_MIGRATIONS = (_FIRST_TABLES,)
VERSION = len(_MIGRATIONS)

# Tables with only the current rows of each page, and all tables with rows of a site.
PAGE_TABLES = ("pages", "tables", "cells", "rejections", "traces", "extractions")
SITE_TABLES = (
    *PAGE_TABLES,
    "records",
    "triples",
    "changes",
    "visits",
    "problems",
    "rules",
    "patterns",
    "readings",
    "view_settings",
    "views",
    "view_columns",
    "view_shapes",
    "view_tables",
)

_VIEWS = """
CREATE OR REPLACE VIEW pages AS
    SELECT site, url, status, fetched_at, run_id, content_type, language,
           snapshot_hash IS NOT NULL AS rendered
    FROM _melva.pages;
CREATE OR REPLACE VIEW "tables" AS
    SELECT t.site, t.url, t.table_index, t.layout, t.caption, t.confidence, v.view_name
    FROM _melva.tables t LEFT JOIN _melva.view_tables m USING (site, url, table_index)
    LEFT JOIN _melva.views v USING (view_id);
CREATE OR REPLACE VIEW data_views AS
    SELECT site, view_name, kind, layout, table_count, row_count FROM _melva.views;
CREATE OR REPLACE VIEW data_columns AS
    SELECT view_name, column_name, position, label, type, c.kind
    FROM _melva.view_columns c JOIN _melva.views USING (view_id);
CREATE OR REPLACE VIEW records AS
    SELECT site, url, table_index, record_index, data FROM _melva.records WHERE valid_to IS NULL;
CREATE OR REPLACE VIEW cells AS
    SELECT site, url, table_index, row_index, col_index, text, role, links, cell_index, row_span, col_span
    FROM _melva.cells;
CREATE OR REPLACE VIEW triples AS
    SELECT site, url, subject, relation, object, confidence, xpath, round, model, pattern_index
    FROM _melva.triples WHERE valid_to IS NULL;
CREATE OR REPLACE VIEW records_history AS
    SELECT site, url, table_index, record_index, data, valid_from, valid_to FROM _melva.records;
CREATE OR REPLACE VIEW triples_history AS
    SELECT site, url, subject, relation, object, confidence, xpath, round, model, pattern_index,
           valid_from, valid_to
    FROM _melva.triples;
CREATE OR REPLACE VIEW changes AS
    SELECT run_id, site, url, entity, table_index, relation, kind, before, after, changed_at
    FROM _melva.changes;
CREATE OR REPLACE VIEW sites AS SELECT name AS site, stale FROM _melva.sites;
CREATE OR REPLACE VIEW patterns AS
    SELECT site, relation, pattern, round, model, origin, support, confidence, pattern_index
    FROM _melva.patterns;
CREATE OR REPLACE VIEW rejected_tables AS SELECT site, url, table_index, reason FROM _melva.rejections;
CREATE OR REPLACE VIEW problems AS SELECT run_id, site, url, stage, message, failure FROM _melva.problems;
CREATE OR REPLACE VIEW runs AS
    SELECT run_id, flow, sites, status, started_at, finished_at,
           pages, fetched, unchanged_pages, extracted, changed_pages, retired_pages,
           tables, records, triples, changes, failures, notices, flow_run_id
    FROM _melva.runs;
"""


def stored_version(connection: DuckDBPyConnection) -> int | None:
    """The file's schema version: 0 while it holds nothing, None if it holds something else."""
    names = connection.execute(
        "SELECT table_schema, table_name FROM information_schema.tables"
        " WHERE table_catalog = current_database()"
    ).fetchall()
    if ("_melva", "format") not in names:
        return None if names else 0
    [(version,)] = connection.execute("SELECT max(version) FROM _melva.format").fetchall()
    return version if isinstance(version, int) else None


def migrate(connection: DuckDBPyConnection, version: int) -> None:
    """Bring the file from `version` up to date, within the caller's transaction."""
    for step in _MIGRATIONS[version:]:
        connection.execute(step)
    connection.execute(_VIEWS)
    connection.execute(f"UPDATE _melva.format SET version = {VERSION}")

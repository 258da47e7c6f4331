-- The public views. They keep to SQL that DuckDB 1.0 can run. schema.py fills in the JSON of a record.
CREATE OR REPLACE VIEW pages AS
    SELECT site, url, status, fetched_at, run_id, content_type, language, snapshot_hash IS NOT NULL AS rendered,
           stale
    FROM _melva.pages;
CREATE OR REPLACE VIEW "tables" AS
    SELECT t.site, t.url, t.set_index AS table_index, t.layout, t.caption, t.confidence, v.view_name
    FROM _melva.record_sets t
    LEFT JOIN _melva.view_tables m
        ON m.site = t.site AND m.url = t.url AND m.extractor = t.extractor AND m.table_index = t.set_index
    LEFT JOIN _melva.views v ON v.view_id = m.view_id AND v.fingerprint IS NOT NULL
    WHERE t.extractor = 'tables';
CREATE OR REPLACE VIEW lists AS
    SELECT t.site, t.url, t.set_index AS list_index, t.caption, t.confidence, v.view_name
    FROM _melva.record_sets t
    LEFT JOIN _melva.view_tables m
        ON m.site = t.site AND m.url = t.url AND m.extractor = t.extractor AND m.table_index = t.set_index
    LEFT JOIN _melva.views v ON v.view_id = m.view_id AND v.fingerprint IS NOT NULL
    WHERE t.extractor = 'lists';
CREATE OR REPLACE VIEW cells AS
    SELECT site, url, table_index, row_index, col_index, text, role, links, cell_index, row_span, col_span
    FROM _melva.cells;
CREATE OR REPLACE VIEW rejected_tables AS SELECT site, url, table_index, reason FROM _melva.rejections;

-- A matrix is melted here, to a record for each value. Any other row is one record.
CREATE OR REPLACE VIEW records_history AS
    SELECT site, url, set_index AS table_index, coalesce(v.record_index, row_index) AS record_index,
           $RECORD AS data,
           coalesce(v.since, valid_from) AS valid_from, valid_to
    FROM (SELECT *, unnest(CASE WHEN layout = 'matrix' THEN fields ELSE fields[1:1] END) AS v
          FROM _melva.rows WHERE extractor = 'tables')
    WHERE layout <> 'matrix' OR v.text IS NOT NULL AND NOT v.kept;
CREATE OR REPLACE VIEW records AS
    SELECT site, url, table_index, record_index, data FROM records_history WHERE valid_to IS NULL;

CREATE OR REPLACE VIEW triples_history AS
    SELECT site, url, label AS subject, v.name AS relation, v.text AS object, v.confidence AS confidence,
           v.xpath AS xpath, v.round AS round, v.model AS model, v.pattern_index AS pattern_index,
           coalesce(v.since, valid_from) AS valid_from, valid_to
    FROM (SELECT *, unnest(fields) AS v FROM _melva.rows WHERE extractor = 'triples')
    WHERE NOT v.kept;
CREATE OR REPLACE VIEW triples AS
    SELECT site, url, subject, relation, object, confidence, xpath, round, model, pattern_index
    FROM triples_history WHERE valid_to IS NULL;
CREATE OR REPLACE VIEW patterns AS
    SELECT site, relation, pattern, round, model, origin, support, confidence, pattern_index
    FROM _melva.patterns;

CREATE OR REPLACE VIEW data_views AS
    SELECT site, view_name, kind, layout, table_count, row_count, stale FROM _melva.views
    WHERE fingerprint IS NOT NULL;  -- Any other has only its name yet.
CREATE OR REPLACE VIEW data_columns AS
    SELECT view_name, column_name, position, label, type, c.kind
    FROM _melva.view_columns c JOIN _melva.views USING (view_id);
CREATE OR REPLACE VIEW misfits AS
    SELECT view_name, column_name, url, text FROM _melva.misfits JOIN _melva.views USING (view_id);

CREATE OR REPLACE VIEW changes AS
    SELECT run_id, site, url, entity, table_index, relation, kind, before, after, changed_at
    FROM _melva.changes;
CREATE OR REPLACE VIEW sites AS
    SELECT name AS site, coalesce(s.stale, p.stale) AS stale FROM _melva.sites s
    LEFT JOIN (SELECT site, concat(count(*), ' of its pages could not be refreshed, such as ', min(url), ': ',
                                   arg_min(stale, url)) AS stale
               FROM _melva.pages WHERE stale IS NOT NULL GROUP BY site) p ON p.site = s.name;
CREATE OR REPLACE VIEW problems AS SELECT run_id, site, url, stage, message, failure FROM _melva.problems;
CREATE OR REPLACE VIEW runs AS
    SELECT run_id, flow, sites, status, started_at, finished_at,
           pages, fetched, unchanged_pages, extracted, changed_pages, retired_pages,
           tables, records, triples, changes, failures, notices, flow_run_id, cards
    FROM _melva.runs;

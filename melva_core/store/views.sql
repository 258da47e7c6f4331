-- The public views. They keep to SQL that DuckDB 1.1 can run. schema.py fills in the JSON of a record.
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
    WITH sources AS (
        SELECT site, view_id, url FROM _melva.view_tables
        UNION ALL
        SELECT site, view_id, url FROM _melva.record_sets JOIN _melva.views USING (site)
        WHERE extractor = 'triples' AND kind = 'entities'
    ), old AS (
        SELECT view_id, concat('rows of ', count(DISTINCT url), ' of its pages could not be refreshed, such as ',
                               min(url), ': ', arg_min(stale, url)) AS reason
        FROM sources JOIN _melva.pages USING (site, url) WHERE stale IS NOT NULL GROUP BY view_id
    ), broken AS (
        SELECT view_id, min(reason) AS reason FROM _melva.view_tables JOIN _melva.breaks USING (site, url)
        GROUP BY view_id
    ), counted AS (
        SELECT view_id, count(*) AS listings, sum(pages) AS pages, sum(found) AS found, max(stated) AS longest,
               CASE WHEN count(stated) = count(*) THEN sum(stated) END AS stated,
               bool_or(NOT complete) AS is_short, bool_and(complete IS TRUE) AS agrees,
               bool_and(complete IS DISTINCT FROM false) AS has_ended
        FROM (SELECT arg_min(t.view_id, t.table_index) AS view_id, l.pages, found, stated, complete
              FROM _melva.listings l JOIN _melva.view_tables t ON t.site = l.site AND t.url = l.url
                  AND CASE WHEN l.table_index IS NULL THEN t.extractor = 'lists'
                           ELSE t.extractor = 'tables' AND t.table_index = l.table_index END
              GROUP BY l.site, start, l.pages, found, stated, complete)
        GROUP BY view_id
    )
    SELECT v.site, view_name, kind, layout, table_count, row_count,
           coalesce(v.stale, broken.reason, CASE WHEN kind = 'entities' THEN s.stale END, old.reason) AS stale,
           -- Listings that share records, as two orders of one do, cannot be added up.
           CASE WHEN listings = 1 OR found <= row_count THEN stated
                WHEN longest = row_count THEN longest END::BIGINT AS stated_rows,
           CASE WHEN is_short THEN false
                WHEN coalesce(v.stale, broken.reason, old.reason) IS NOT NULL THEN NULL
                WHEN agrees AND (row_count <= found OR table_count <= pages) THEN true
                WHEN has_ended AND row_count = stated THEN true END AS complete
    FROM _melva.views v LEFT JOIN _melva.sites s ON s.name = v.site
    LEFT JOIN old USING (view_id) LEFT JOIN broken USING (view_id) LEFT JOIN counted USING (view_id)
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
    SELECT name AS site, coalesce(s.stale, p.stale, v.stale, b.stale) AS stale FROM _melva.sites s
    LEFT JOIN (SELECT site, concat(count(*), ' of its pages could not be refreshed, such as ', min(url), ': ',
                                   arg_min(stale, url)) AS stale
               FROM _melva.pages WHERE stale IS NOT NULL GROUP BY site) p ON p.site = s.name
    LEFT JOIN (SELECT site, min(concat('data.', view_name, ' keeps its last good rows: ', stale)) AS stale
               FROM _melva.views WHERE stale IS NOT NULL GROUP BY site) v ON v.site = s.name
    LEFT JOIN (SELECT site, min(reason) AS stale FROM _melva.breaks GROUP BY site) b ON b.site = s.name;
CREATE OR REPLACE VIEW problems AS SELECT run_id, site, url, stage, message, failure FROM _melva.problems;
CREATE OR REPLACE VIEW runs AS
    SELECT run_id, flow, sites, status, started_at, finished_at,
           pages, fetched, unchanged_pages, extracted, changed_pages, retired_pages,
           tables, records, triples, changes, failures, notices, flow_run_id, cards
    FROM _melva.runs;

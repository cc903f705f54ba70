SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE FUNCTION public.record_search_enqueue() RETURNS trigger
    LANGUAGE plpgsql
    AS $$BEGIN INSERT INTO record_search_queue (record_id) VALUES (new.id); RETURN NULL; END$$;
CREATE FUNCTION public.search_enqueue() RETURNS trigger
    LANGUAGE plpgsql
    AS $$BEGIN INSERT INTO search_queue (state_id) VALUES (new.id); RETURN NULL; END$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.ajaxspider_version (
    version integer NOT NULL
);
CREATE TABLE public.clean_urls (
    id bigint NOT NULL,
    crawl_id bigint NOT NULL,
    key text NOT NULL,
    url text NOT NULL,
    host text NOT NULL,
    fate text NOT NULL,
    reason text NOT NULL,
    priority bigint NOT NULL,
    request text,
    worker_id bigint,
    finished_at timestamp with time zone,
    tag text
);
CREATE SEQUENCE public.clean_urls_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.clean_urls_id_seq OWNED BY public.clean_urls.id;
CREATE TABLE public.crawls (
    id bigint NOT NULL,
    name text NOT NULL,
    key text NOT NULL,
    digest text NOT NULL,
    run integer DEFAULT 0 NOT NULL,
    started_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone
);
CREATE SEQUENCE public.crawls_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.crawls_id_seq OWNED BY public.crawls.id;
CREATE TABLE public.edges (
    id bigint NOT NULL,
    page_id bigint NOT NULL,
    source integer NOT NULL,
    target integer NOT NULL,
    times integer NOT NULL,
    type text NOT NULL,
    label text NOT NULL,
    selector text NOT NULL
);
CREATE SEQUENCE public.edges_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.edges_id_seq OWNED BY public.edges.id;
CREATE TABLE public.files (
    id bigint NOT NULL,
    crawl_id bigint NOT NULL,
    page_url text NOT NULL,
    page_digest text NOT NULL,
    url text NOT NULL,
    digest text NOT NULL,
    label text NOT NULL,
    first_seen timestamp with time zone NOT NULL
);
CREATE SEQUENCE public.files_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.files_id_seq OWNED BY public.files.id;
CREATE TABLE public.hosts (
    host text NOT NULL,
    next_turn double precision NOT NULL
);
CREATE TABLE public.pages (
    id bigint NOT NULL,
    crawl_id bigint NOT NULL,
    url text NOT NULL,
    digest text NOT NULL,
    host text NOT NULL,
    title text NOT NULL,
    stop_reason text NOT NULL,
    detail text DEFAULT ''::text NOT NULL,
    engine text DEFAULT 'none'::text NOT NULL,
    status integer,
    state_count integer DEFAULT 0 NOT NULL,
    actions integer DEFAULT 0 NOT NULL,
    requests integer DEFAULT 0 NOT NULL,
    served_characters integer DEFAULT 0 NOT NULL,
    script_characters integer DEFAULT 0 NOT NULL,
    action_characters integer DEFAULT 0 NOT NULL,
    seconds double precision DEFAULT '0'::double precision NOT NULL,
    first_seen timestamp with time zone NOT NULL,
    last_seen timestamp with time zone NOT NULL,
    variant text,
    search json,
    doubts json,
    way_back json,
    validators json,
    newest_first json,
    partial boolean DEFAULT false NOT NULL,
    rendered boolean DEFAULT false NOT NULL,
    whole_characters integer DEFAULT 0 NOT NULL
);
CREATE SEQUENCE public.pages_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.pages_id_seq OWNED BY public.pages.id;
CREATE TABLE public.passages (
    id bigint NOT NULL,
    page_id bigint NOT NULL,
    text text NOT NULL,
    digest text NOT NULL,
    first_seen timestamp with time zone NOT NULL,
    last_seen timestamp with time zone NOT NULL
);
CREATE SEQUENCE public.passages_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.passages_id_seq OWNED BY public.passages.id;
CREATE TABLE public.record_search_index (
    record_id bigint NOT NULL,
    tokens text[] NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.record_search_queue (
    id bigint NOT NULL,
    record_id bigint NOT NULL
);
CREATE SEQUENCE public.record_search_queue_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.record_search_queue_id_seq OWNED BY public.record_search_queue.id;
CREATE TABLE public.records (
    id bigint NOT NULL,
    crawl_id bigint NOT NULL,
    type text NOT NULL,
    key text NOT NULL,
    digest text NOT NULL,
    data json NOT NULL,
    first_seen timestamp with time zone NOT NULL,
    changed_at timestamp with time zone NOT NULL,
    last_seen timestamp with time zone NOT NULL,
    content_digest text
);
CREATE SEQUENCE public.records_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.records_id_seq OWNED BY public.records.id;
CREATE TABLE public.refusals (
    id bigint NOT NULL,
    page_id bigint NOT NULL,
    guard text NOT NULL,
    reason text NOT NULL,
    control text NOT NULL,
    request text NOT NULL,
    rule text DEFAULT ''::text NOT NULL
);
CREATE SEQUENCE public.refusals_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.refusals_id_seq OWNED BY public.refusals.id;
CREATE TABLE public.search_index (
    state_id bigint NOT NULL,
    tokens text[] NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE public.search_queue (
    id bigint NOT NULL,
    state_id bigint NOT NULL
);
CREATE SEQUENCE public.search_queue_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.search_queue_id_seq OWNED BY public.search_queue.id;
CREATE TABLE public.site_memory (
    site text NOT NULL,
    crawl_id bigint NOT NULL,
    topic text NOT NULL,
    key text NOT NULL,
    count bigint DEFAULT '0'::bigint NOT NULL,
    value text,
    changed_at double precision NOT NULL
);
CREATE TABLE public.snapshot_dictionaries (
    id bigint NOT NULL,
    host text NOT NULL,
    content bytea NOT NULL
);
CREATE SEQUENCE public.snapshot_dictionaries_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.snapshot_dictionaries_id_seq OWNED BY public.snapshot_dictionaries.id;
CREATE TABLE public.snapshots (
    id bigint NOT NULL,
    page_id bigint NOT NULL,
    dictionary_id bigint NOT NULL,
    first_state integer NOT NULL,
    digest text NOT NULL,
    taken_at timestamp with time zone NOT NULL,
    content bytea NOT NULL
);
CREATE SEQUENCE public.snapshots_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.snapshots_id_seq OWNED BY public.snapshots.id;
CREATE TABLE public.states (
    id bigint NOT NULL,
    page_id bigint NOT NULL,
    state_index integer NOT NULL,
    url text NOT NULL,
    title text NOT NULL,
    text text NOT NULL,
    digest text NOT NULL,
    stop_reason text NOT NULL,
    events json NOT NULL,
    first_seen timestamp with time zone NOT NULL,
    last_seen timestamp with time zone NOT NULL
);
CREATE SEQUENCE public.states_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.states_id_seq OWNED BY public.states.id;
CREATE TABLE public.workers (
    id bigint NOT NULL,
    crawl_id bigint NOT NULL,
    machine text NOT NULL,
    pid integer NOT NULL,
    process_started double precision NOT NULL,
    lease_ends double precision NOT NULL
);
CREATE TABLE public.writes (
    id bigint NOT NULL,
    crawl_id bigint NOT NULL,
    operation text NOT NULL,
    request text NOT NULL,
    control text NOT NULL,
    page_url text NOT NULL,
    reason text NOT NULL,
    times integer DEFAULT 0 NOT NULL,
    first_seen timestamp with time zone NOT NULL,
    last_seen timestamp with time zone NOT NULL
);
CREATE SEQUENCE public.writes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.writes_id_seq OWNED BY public.writes.id;
ALTER TABLE ONLY public.clean_urls ALTER COLUMN id SET DEFAULT nextval('public.clean_urls_id_seq'::regclass);
ALTER TABLE ONLY public.crawls ALTER COLUMN id SET DEFAULT nextval('public.crawls_id_seq'::regclass);
ALTER TABLE ONLY public.edges ALTER COLUMN id SET DEFAULT nextval('public.edges_id_seq'::regclass);
ALTER TABLE ONLY public.files ALTER COLUMN id SET DEFAULT nextval('public.files_id_seq'::regclass);
ALTER TABLE ONLY public.pages ALTER COLUMN id SET DEFAULT nextval('public.pages_id_seq'::regclass);
ALTER TABLE ONLY public.passages ALTER COLUMN id SET DEFAULT nextval('public.passages_id_seq'::regclass);
ALTER TABLE ONLY public.record_search_queue ALTER COLUMN id SET DEFAULT nextval('public.record_search_queue_id_seq'::regclass);
ALTER TABLE ONLY public.records ALTER COLUMN id SET DEFAULT nextval('public.records_id_seq'::regclass);
ALTER TABLE ONLY public.refusals ALTER COLUMN id SET DEFAULT nextval('public.refusals_id_seq'::regclass);
ALTER TABLE ONLY public.search_queue ALTER COLUMN id SET DEFAULT nextval('public.search_queue_id_seq'::regclass);
ALTER TABLE ONLY public.snapshot_dictionaries ALTER COLUMN id SET DEFAULT nextval('public.snapshot_dictionaries_id_seq'::regclass);
ALTER TABLE ONLY public.snapshots ALTER COLUMN id SET DEFAULT nextval('public.snapshots_id_seq'::regclass);
ALTER TABLE ONLY public.states ALTER COLUMN id SET DEFAULT nextval('public.states_id_seq'::regclass);
ALTER TABLE ONLY public.writes ALTER COLUMN id SET DEFAULT nextval('public.writes_id_seq'::regclass);
INSERT INTO public.ajaxspider_version VALUES (3);
INSERT INTO public.clean_urls VALUES (1, 1, '78bcacde10cb22a928b6d85f31c35fdab870790f', 'http://blog.test/thread', 'blog.test', 'done', '', 0, '{"class": "Request", "url": "http://blog.test/thread", "meta": {"allow_offsite": true, "is_start_request": true}, "encoding": "utf-8", "method": "GET"}', NULL, '2026-12-30 06:59:07.123841+00', NULL);
INSERT INTO public.crawls VALUES (1, 'site', 'http://blog.test/thread', '7f0ae88dd07441b274c30ebdb17e8f36', 1, '2026-12-30 06:59:06.866881+00', '2026-12-30 06:59:07.146973+00');
INSERT INTO public.pages VALUES (1, 1, 'http://blog.test/thread', '1bd9c2e53522b86aa323eeae2347f4f4', 'blog.test', 'The ferry', 'served', '', 'none', 200, 1, 0, 0, 196, 0, 0, 0, '2026-12-30 06:59:07.049225+00', '2026-12-30 06:59:07.049225+00', '', NULL, NULL, NULL, NULL, NULL, false, false, 196);
INSERT INTO public.passages VALUES (1, 1, 'The ferry
Ann 2026-03-01 09:30
The ferry left late again.
Bo 2026-03-02 09:30
We took the bridge instead.
Cy 2026-03-03 09:30
It runs on Sundays too.
Di 2026-03-04 09:30
Tickets are sold on board.', '7cd63ad4fc0794cf04711a3c9afda689', '2026-12-30 06:59:07.133103+00', '2026-12-30 06:59:07.133103+00');
INSERT INTO public.record_search_queue VALUES (1, 1);
INSERT INTO public.record_search_queue VALUES (2, 2);
INSERT INTO public.record_search_queue VALUES (3, 3);
INSERT INTO public.record_search_queue VALUES (4, 4);
INSERT INTO public.records VALUES (1, 1, 'post', 'fd9a1e06c53a8d443ed0', '45497c30092f5d41327c05b877802c98', '{"kind":"post","url":"http://blog.test/thread","author":"Di","date":"2026-03-04T09:30:00","date_text":"2026-03-04 09:30","body":"Tickets are sold on board.","fields":{},"id":"fd9a1e06c53a8d443ed0","reply_to":null}', '2026-12-30 06:59:07.136936+00', '2026-12-30 06:59:07.136936+00', '2026-12-30 06:59:07.136936+00', NULL);
INSERT INTO public.records VALUES (2, 1, 'post', 'a0e06393f446967ac4e9', '6529bb1974413824045fed684bf5b3d1', '{"kind":"post","url":"http://blog.test/thread","author":"Cy","date":"2026-03-03T09:30:00","date_text":"2026-03-03 09:30","body":"It runs on Sundays too.","fields":{},"id":"a0e06393f446967ac4e9","reply_to":null}', '2026-12-30 06:59:07.136936+00', '2026-12-30 06:59:07.136936+00', '2026-12-30 06:59:07.136936+00', NULL);
INSERT INTO public.records VALUES (3, 1, 'post', '4d0515f981dd1a1cee47', '74ea00504762b80ea7c2d023a9a94400', '{"kind":"post","url":"http://blog.test/thread","author":"Ann","date":"2026-03-01T09:30:00","date_text":"2026-03-01 09:30","body":"The ferry left late again.","fields":{},"id":"4d0515f981dd1a1cee47","reply_to":null}', '2026-12-30 06:59:07.136936+00', '2026-12-30 06:59:07.136936+00', '2026-12-30 06:59:07.136936+00', NULL);
INSERT INTO public.records VALUES (4, 1, 'post', 'dc72072144024186fc9e', '987559e0dea43a915132a81b403aa3e7', '{"kind":"post","url":"http://blog.test/thread","author":"Bo","date":"2026-03-02T09:30:00","date_text":"2026-03-02 09:30","body":"We took the bridge instead.","fields":{},"id":"dc72072144024186fc9e","reply_to":null}', '2026-12-30 06:59:07.136936+00', '2026-12-30 06:59:07.136936+00', '2026-12-30 06:59:07.136936+00', NULL);
INSERT INTO public.search_queue VALUES (1, 1);
INSERT INTO public.site_memory VALUES ('blog.test', 0, 'lines', 'pages', 1, NULL, 1798613947.152801);
INSERT INTO public.site_memory VALUES ('blog.test', 1, 'pattern gains', '/*', 1, NULL, 1798613947.152992);
INSERT INTO public.site_memory VALUES ('blog.test', 1, 'pattern gains', '/thread', 1, NULL, 1798613947.153007);
INSERT INTO public.site_memory VALUES ('blog.test', 0, 'post_layouts', '601509676fcfe7ae', 0, '{"root":"div.post","classes":["post","author"],"date":[["*",0]],"authors":[[["*",0],["b.author",0]],[["*",0]]],"body":[["*",0],["p",0]],"dropped":[],"before":0,"after":0,"is_sure":false}', 1798613947.153014);
INSERT INTO public.site_memory VALUES ('blog.test', 1, 'witnesses', '/*', 0, '[["http://blog.test/thread","8bde066f6dbc2de4"]]', 1798613947.153022);
INSERT INTO public.site_memory VALUES ('blog.test', 1, 'witnesses', '/**', 0, '[["http://blog.test/thread","8bde066f6dbc2de4"]]', 1798613947.153028);
INSERT INTO public.snapshot_dictionaries VALUES (1, 'blog.test', '\x28b52ffd609c02dd0b00e61544244089e8013b73d46c3726029688594d7ae562ac000f101032ab41ffcbbf2c6954740c90033a0039003800de98071260b6610e0f7308701867dd13de7ea1274a5b611b3618e2961f9f157eae297cf5b57f794c19290549ff90219654c20a03f1423f8fcc10d46dfd863862031119de963ab9e79282f5b9d525749fe09916de96e7faabc7edc78b34da86bf90397fdbc0990a6f8b47f770dbefe4be42cb0dee09c68d4ef812172dc68d7971b97d9d12b7815a9d74ec24bec51ad8c0c5a63723b5d4622d3ffe62cf355c6c451eb2c2cba36e464fceba1d000dfc7a42bb32c43eab6b9a20cdafeedd837894ac201c405cdf7bd2acb05288c8789e69e13853d14ce2538b496a498b75a4611d89bf96456a052c20b0a221a3ea2883b46508924d1e041f208cc8a10d910b8dae79afa4b5ab03e44a636a1e0069a18761e402a2b1350b2094aa9d6b1dbc0eb3609687229e0af606b8944701a39146bbc4d239ae4323d1c392dc58ab156d381157b6476eeacdb8550c13bb3e6bed01');
INSERT INTO public.snapshots VALUES (1, 1, 1, 0, '9dd9d7812dfb85d2c73064ce4853481e', '2026-12-30 06:59:07.031076+00', '\x28b52ffd609c02450000000100993f570208');
INSERT INTO public.states VALUES (1, 1, 0, 'http://blog.test/thread', 'The ferry', 'The ferry
Ann 2026-03-01 09:30
The ferry left late again.
Bo 2026-03-02 09:30
We took the bridge instead.
Cy 2026-03-03 09:30
It runs on Sundays too.
Di 2026-03-04 09:30
Tickets are sold on board.', '7cd63ad4fc0794cf04711a3c9afda689', 'served', '[]', '2026-12-30 06:59:07.130457+00', '2026-12-30 06:59:07.130457+00');
SELECT pg_catalog.setval('public.clean_urls_id_seq', 1, true);
SELECT pg_catalog.setval('public.crawls_id_seq', 1, true);
SELECT pg_catalog.setval('public.edges_id_seq', 1, false);
SELECT pg_catalog.setval('public.files_id_seq', 1, false);
SELECT pg_catalog.setval('public.pages_id_seq', 2, true);
SELECT pg_catalog.setval('public.passages_id_seq', 1, true);
SELECT pg_catalog.setval('public.record_search_queue_id_seq', 4, true);
SELECT pg_catalog.setval('public.records_id_seq', 4, true);
SELECT pg_catalog.setval('public.refusals_id_seq', 1, false);
SELECT pg_catalog.setval('public.search_queue_id_seq', 1, true);
SELECT pg_catalog.setval('public.snapshot_dictionaries_id_seq', 1, true);
SELECT pg_catalog.setval('public.snapshots_id_seq', 1, true);
SELECT pg_catalog.setval('public.states_id_seq', 1, true);
SELECT pg_catalog.setval('public.writes_id_seq', 1, false);
ALTER TABLE ONLY public.clean_urls
    ADD CONSTRAINT clean_urls_crawl_id_key_key UNIQUE (crawl_id, key);
ALTER TABLE ONLY public.clean_urls
    ADD CONSTRAINT clean_urls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.crawls
    ADD CONSTRAINT crawls_digest_key UNIQUE (digest);
ALTER TABLE ONLY public.crawls
    ADD CONSTRAINT crawls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.edges
    ADD CONSTRAINT edges_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_crawl_id_page_digest_digest_key UNIQUE (crawl_id, page_digest, digest);
ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.hosts
    ADD CONSTRAINT hosts_pkey PRIMARY KEY (host);
ALTER TABLE ONLY public.pages
    ADD CONSTRAINT pages_crawl_id_digest_key UNIQUE (crawl_id, digest);
ALTER TABLE ONLY public.pages
    ADD CONSTRAINT pages_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.passages
    ADD CONSTRAINT passages_page_id_digest_key UNIQUE (page_id, digest);
ALTER TABLE ONLY public.passages
    ADD CONSTRAINT passages_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.record_search_index
    ADD CONSTRAINT record_search_index_pkey PRIMARY KEY (record_id);
ALTER TABLE ONLY public.record_search_queue
    ADD CONSTRAINT record_search_queue_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.records
    ADD CONSTRAINT records_crawl_id_digest_key UNIQUE (crawl_id, digest);
ALTER TABLE ONLY public.records
    ADD CONSTRAINT records_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.refusals
    ADD CONSTRAINT refusals_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.search_index
    ADD CONSTRAINT search_index_pkey PRIMARY KEY (state_id);
ALTER TABLE ONLY public.search_queue
    ADD CONSTRAINT search_queue_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.site_memory
    ADD CONSTRAINT site_memory_pkey PRIMARY KEY (site, crawl_id, topic, key);
ALTER TABLE ONLY public.snapshot_dictionaries
    ADD CONSTRAINT snapshot_dictionaries_host_key UNIQUE (host);
ALTER TABLE ONLY public.snapshot_dictionaries
    ADD CONSTRAINT snapshot_dictionaries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.snapshots
    ADD CONSTRAINT snapshots_page_id_digest_key UNIQUE (page_id, digest);
ALTER TABLE ONLY public.snapshots
    ADD CONSTRAINT snapshots_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.states
    ADD CONSTRAINT states_page_id_state_index_key UNIQUE (page_id, state_index);
ALTER TABLE ONLY public.states
    ADD CONSTRAINT states_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.writes
    ADD CONSTRAINT writes_crawl_id_operation_key UNIQUE (crawl_id, operation);
ALTER TABLE ONLY public.writes
    ADD CONSTRAINT writes_pkey PRIMARY KEY (id);
CREATE INDEX clean_urls_claimed ON public.clean_urls USING btree (worker_id) WHERE (worker_id IS NOT NULL);
CREATE INDEX clean_urls_unclaimed ON public.clean_urls USING btree (crawl_id, host, priority DESC, id) WHERE ((fate = 'waiting'::text) AND (worker_id IS NULL));
CREATE INDEX files_digest ON public.files USING btree (crawl_id, digest);
CREATE INDEX ix_edges_page_id ON public.edges USING btree (page_id);
CREATE INDEX ix_refusals_page_id ON public.refusals USING btree (page_id);
CREATE INDEX ix_site_memory_changed_at ON public.site_memory USING btree (changed_at);
CREATE INDEX record_search_index_tokens ON public.record_search_index USING gin (tokens);
CREATE INDEX records_content ON public.records USING btree (crawl_id, content_digest) WHERE (content_digest IS NOT NULL);
CREATE INDEX search_index_tokens ON public.search_index USING gin (tokens);
CREATE INDEX states_filters ON public.states USING btree (id, page_id, first_seen);
CREATE TRIGGER record_added AFTER INSERT ON public.records FOR EACH ROW EXECUTE FUNCTION public.record_search_enqueue();
CREATE TRIGGER record_changed AFTER UPDATE ON public.records FOR EACH ROW WHEN (((old.data)::text <> (new.data)::text)) EXECUTE FUNCTION public.record_search_enqueue();
CREATE TRIGGER state_added AFTER INSERT ON public.states FOR EACH ROW EXECUTE FUNCTION public.search_enqueue();
CREATE TRIGGER state_changed AFTER UPDATE ON public.states FOR EACH ROW WHEN (((old.digest <> new.digest) OR (old.title <> new.title))) EXECUTE FUNCTION public.search_enqueue();
ALTER TABLE ONLY public.clean_urls
    ADD CONSTRAINT clean_urls_crawl_id_fkey FOREIGN KEY (crawl_id) REFERENCES public.crawls(id);
ALTER TABLE ONLY public.edges
    ADD CONSTRAINT edges_page_id_fkey FOREIGN KEY (page_id) REFERENCES public.pages(id);
ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_crawl_id_fkey FOREIGN KEY (crawl_id) REFERENCES public.crawls(id);
ALTER TABLE ONLY public.pages
    ADD CONSTRAINT pages_crawl_id_fkey FOREIGN KEY (crawl_id) REFERENCES public.crawls(id);
ALTER TABLE ONLY public.passages
    ADD CONSTRAINT passages_page_id_fkey FOREIGN KEY (page_id) REFERENCES public.pages(id);
ALTER TABLE ONLY public.records
    ADD CONSTRAINT records_crawl_id_fkey FOREIGN KEY (crawl_id) REFERENCES public.crawls(id);
ALTER TABLE ONLY public.refusals
    ADD CONSTRAINT refusals_page_id_fkey FOREIGN KEY (page_id) REFERENCES public.pages(id);
ALTER TABLE ONLY public.snapshots
    ADD CONSTRAINT snapshots_dictionary_id_fkey FOREIGN KEY (dictionary_id) REFERENCES public.snapshot_dictionaries(id);
ALTER TABLE ONLY public.snapshots
    ADD CONSTRAINT snapshots_page_id_fkey FOREIGN KEY (page_id) REFERENCES public.pages(id);
ALTER TABLE ONLY public.states
    ADD CONSTRAINT states_page_id_fkey FOREIGN KEY (page_id) REFERENCES public.pages(id);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_crawl_id_fkey FOREIGN KEY (crawl_id) REFERENCES public.crawls(id);
ALTER TABLE ONLY public.writes
    ADD CONSTRAINT writes_crawl_id_fkey FOREIGN KEY (crawl_id) REFERENCES public.crawls(id);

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
INSERT INTO public.clean_urls VALUES (6, 1, '506a04263c2edface205ed7525c8e9e47bd2745c', 'http://blog.test/post/3', 'blog.test', 'waiting', '', 0, '{"class": "Request", "url": "http://blog.test/post/3", "headers": {"$": "dict", "value": [[{"$": "bytes", "value": "Referer"}, [{"$": "bytes", "value": "http://blog.test/"}]]]}, "meta": {"ajax_link": {"$": "link", "value": ["http://blog.test/post/3", "Read /post/3", ""]}, "_ajax_followed": ["http://blog.test/", false], "depth": 1, "_ajax_page": "http://blog.test/", "_ajax_from_public": "blog.test"}, "encoding": "utf-8", "method": "GET"}', NULL, NULL, NULL);
INSERT INTO public.clean_urls VALUES (7, 1, 'a0bd3fcd82c34fabbf552af2096563a49c7d3daf', 'http://blog.test/post/4', 'blog.test', 'waiting', '', 0, '{"class": "Request", "url": "http://blog.test/post/4", "headers": {"$": "dict", "value": [[{"$": "bytes", "value": "Referer"}, [{"$": "bytes", "value": "http://blog.test/"}]]]}, "meta": {"ajax_link": {"$": "link", "value": ["http://blog.test/post/4", "Read /post/4", ""]}, "_ajax_followed": ["http://blog.test/", false], "depth": 1, "_ajax_page": "http://blog.test/", "_ajax_from_public": "blog.test"}, "encoding": "utf-8", "method": "GET"}', NULL, NULL, NULL);
INSERT INTO public.clean_urls VALUES (1, 1, '3e6bbe984b4b06f444e329b174aaa5f47bc271a9', 'http://blog.test/', 'blog.test', 'done', '', 0, '{"class": "Request", "url": "http://blog.test/", "meta": {"allow_offsite": true, "is_start_request": true}, "encoding": "utf-8", "method": "GET"}', NULL, '2026-12-30 06:59:02.540392+00', NULL);
INSERT INTO public.clean_urls VALUES (2, 1, '9899494e5ca6ebcc892a9e7576ae2646746aed5a', 'http://blog.test/post/2', 'blog.test', 'done', '', 0, '{"class": "Request", "url": "http://blog.test/post/2", "headers": {"$": "dict", "value": [[{"$": "bytes", "value": "Referer"}, [{"$": "bytes", "value": "http://blog.test/"}]]]}, "meta": {"ajax_link": {"$": "link", "value": ["http://blog.test/post/2", "Read /post/2", ""]}, "_ajax_followed": ["http://blog.test/", false], "depth": 1, "_ajax_page": "http://blog.test/", "_ajax_from_public": "blog.test"}, "encoding": "utf-8", "method": "GET"}', NULL, '2026-12-30 06:59:02.740965+00', NULL);
INSERT INTO public.clean_urls VALUES (3, 1, 'a568cc142b68de1cbc0a6e0c0050585e0961cc14', 'http://blog.test/post/0', 'blog.test', 'done', '', 0, '{"class": "Request", "url": "http://blog.test/post/0", "headers": {"$": "dict", "value": [[{"$": "bytes", "value": "Referer"}, [{"$": "bytes", "value": "http://blog.test/"}]]]}, "meta": {"ajax_link": {"$": "link", "value": ["http://blog.test/post/0", "Read /post/0", ""]}, "_ajax_followed": ["http://blog.test/", false], "ajax": {"browser": "auto", "max_states": 7}, "depth": 1, "_ajax_page": "http://blog.test/", "_ajax_from_public": "blog.test"}, "encoding": "utf-8", "method": "GET"}', NULL, '2026-12-30 06:59:03.650877+00', 'shortcut fast 741de4900107a533 blog.test');
INSERT INTO public.clean_urls VALUES (4, 1, 'c0ec9e43d24c06eb5b6c735a83ac7bc02c997ae1', 'http://blog.test/post/1', 'blog.test', 'waiting', '', 0, '{"class": "Request", "url": "http://blog.test/post/1", "headers": {"$": "dict", "value": [[{"$": "bytes", "value": "Referer"}, [{"$": "bytes", "value": "http://blog.test/"}]]]}, "meta": {"ajax_link": {"$": "link", "value": ["http://blog.test/post/1", "Read /post/1", ""]}, "_ajax_followed": ["http://blog.test/", false], "depth": 1, "_ajax_page": "http://blog.test/", "_ajax_from_public": "blog.test"}, "encoding": "utf-8", "method": "GET"}', NULL, NULL, NULL);
INSERT INTO public.clean_urls VALUES (5, 1, '158bfdade2fd811b5d631f82fe6b5db4bfc725f6', 'http://blog.test/post/5', 'blog.test', 'waiting', '', 0, '{"class": "Request", "url": "http://blog.test/post/5", "headers": {"$": "dict", "value": [[{"$": "bytes", "value": "Referer"}, [{"$": "bytes", "value": "http://blog.test/"}]]]}, "meta": {"ajax_link": {"$": "link", "value": ["http://blog.test/post/5", "Read /post/5", ""]}, "_ajax_followed": ["http://blog.test/", false], "ajax": {"browser": "auto", "max_states": 7}, "depth": 1, "_ajax_page": "http://blog.test/", "_ajax_from_public": "blog.test"}, "encoding": "utf-8", "method": "GET"}', NULL, NULL, NULL);
INSERT INTO public.crawls VALUES (1, 'blog', 'http://blog.test/', '74d6fdbc75d50a8b2100b852dd381a2a', 1, '2026-12-30 06:59:02.404332+00', NULL);
INSERT INTO public.edges VALUES (1, 3, 0, 1, 1, 'click', 'Next', 'body > button#next');
INSERT INTO public.pages VALUES (1, 1, 'http://blog.test/', 'edb20fed67a61f97eba5fa20dcc8c0be', 'blog.test', 'Test', 'served', '', 'none', 200, 1, 0, 0, 77, 0, 0, 0, '2026-12-30 06:59:02.514551+00', '2026-12-30 06:59:02.514551+00', '', NULL, NULL, NULL, NULL, NULL, false, false, 77);
INSERT INTO public.pages VALUES (2, 1, 'http://blog.test/post/2', 'bc30c5f27f1841d6d739f8959a16c84c', 'blog.test', 'Post', 'served', '', 'none', 200, 1, 0, 0, 40, 0, 0, 0, '2026-12-30 06:59:02.74358+00', '2026-12-30 06:59:02.74358+00', '', NULL, NULL, NULL, NULL, NULL, false, false, 40);
INSERT INTO public.pages VALUES (3, 1, 'http://blog.test/post/0', '89bc250a99f3a556c71db4c703e2158d', 'blog.test', 'Test', 'exhausted', '', 'chromium', 200, 2, 1, 1, 27, 0, 6, 0.07398391000015181, '2026-12-30 06:59:03.65624+00', '2026-12-30 06:59:03.65624+00', '', NULL, NULL, NULL, NULL, NULL, false, true, 33);
INSERT INTO public.passages VALUES (1, 1, 'Read /post/0
Read /post/1
Read /post/2
Read /post/3
Read /post/4
Read /post/5', '4b2f3922c86e4537738373feb10f21b6', '2026-12-30 06:59:02.528864+00', '2026-12-30 06:59:02.528864+00');
INSERT INTO public.passages VALUES (2, 2, 'The text of /post/2
A comment on /post/2', '8c1ee11b5e45916da4a91e14355ee0d5', '2026-12-30 06:59:02.750921+00', '2026-12-30 06:59:02.750921+00');
INSERT INTO public.passages VALUES (3, 3, 'The text of /post/0
沙发
Next', '253555e6adc1c7681d82e892469b3570', '2026-12-30 06:59:03.668137+00', '2026-12-30 06:59:03.668137+00');
INSERT INTO public.passages VALUES (4, 3, '天涯的第二页', '938bc0e0de106d69a07f259f2edbc2e2', '2026-12-30 06:59:03.668137+00', '2026-12-30 06:59:03.668137+00');
INSERT INTO public.record_search_queue VALUES (1, 1);
INSERT INTO public.record_search_queue VALUES (2, 2);
INSERT INTO public.record_search_queue VALUES (3, 3);
INSERT INTO public.records VALUES (1, 1, 'comment', 'A comment on /post/2', '74fc1cd4a20f6d58e0254c30d46ea46d', '{"url":"http://blog.test/post/2"}', '2026-12-30 06:59:02.754568+00', '2026-12-30 06:59:02.754568+00', '2026-12-30 06:59:02.754568+00', NULL);
INSERT INTO public.records VALUES (2, 1, 'comment', '天涯的第二页', '276f63ec9adab9a5ec8fb538ea8b7a47', '{"url":"http://blog.test/post/0"}', '2026-12-30 06:59:03.669306+00', '2026-12-30 06:59:03.669306+00', '2026-12-30 06:59:03.669306+00', NULL);
INSERT INTO public.records VALUES (3, 1, 'comment', '沙发', '2fe89221f954d42182883a2b3688aab0', '{"url":"http://blog.test/post/0"}', '2026-12-30 06:59:03.669306+00', '2026-12-30 06:59:03.669306+00', '2026-12-30 06:59:03.669306+00', NULL);
INSERT INTO public.search_queue VALUES (1, 1);
INSERT INTO public.search_queue VALUES (2, 2);
INSERT INTO public.search_queue VALUES (3, 3);
INSERT INTO public.search_queue VALUES (4, 4);
INSERT INTO public.site_memory VALUES ('blog.test', 1, 'additions', '3aed26a83e48ae0a', 0, '["e8b4232818002684"]', 1798613943.691387);
INSERT INTO public.site_memory VALUES ('blog.test', 1, 'additions', 'fc28059a05547b4e', 0, '["e8b4232818002684"]', 1798613943.691613);
INSERT INTO public.site_memory VALUES ('blog.test', 0, 'endpoints that feed text', 'blog.test/more', 0, 'true', 1798613943.69163);
INSERT INTO public.site_memory VALUES ('blog.test', 1, 'idle controls chromium', '32c6217430f8a7ab', 1, NULL, 1798613943.691638);
INSERT INTO public.site_memory VALUES ('blog.test', 1, 'kinds of control chromium', '2052a58926bb2fdb', 1, NULL, 1798613943.691645);
INSERT INTO public.site_memory VALUES ('blog.test', 1, 'kinds of control chromium', '5549eb83db53e5ee', 1, NULL, 1798613943.691652);
INSERT INTO public.site_memory VALUES ('blog.test', 1, 'kinds of control chromium', 'fde0972eb1afafd1', 1, NULL, 1798613943.691658);
INSERT INTO public.site_memory VALUES ('blog.test', 0, 'lines', 'pages', 3, NULL, 1798613943.691664);
INSERT INTO public.site_memory VALUES ('blog.test', 1, 'pattern gains', '/', 1, NULL, 1798613943.691671);
INSERT INTO public.site_memory VALUES ('blog.test', 1, 'pattern gains', '/post/*', 2, NULL, 1798613943.691677);
INSERT INTO public.site_memory VALUES ('blog.test', 1, 'pattern gains', '/post/**', 2, NULL, 1798613943.691684);
INSERT INTO public.site_memory VALUES ('blog.test', 1, 'reads of twins', '7c6bb927c3843c7e', 1, NULL, 1798613943.69169);
INSERT INTO public.site_memory VALUES ('blog.test', 1, 'witnesses', '/', 0, '[["http://blog.test/","e7f48e4631e908ec"]]', 1798613943.691696);
INSERT INTO public.site_memory VALUES ('blog.test', 1, 'witnesses', '/**', 0, '[["http://blog.test/post/0","e6c2f034efb58527"],["http://blog.test/post/2","073eff0816d8a041"],["http://blog.test/","e7f48e4631e908ec"]]', 1798613943.691702);
INSERT INTO public.site_memory VALUES ('blog.test', 1, 'witnesses', '/post/*', 0, '[["http://blog.test/post/0","e6c2f034efb58527"],["http://blog.test/post/2","073eff0816d8a041"]]', 1798613943.691708);
INSERT INTO public.snapshot_dictionaries VALUES (1, 'blog.test', '\x28b52ffd60b802a50800424e2d2330895807c3735401bc61eb00af425eacd20c180c0091d4de259b09f5805c0d4530a002000b97dc8878fedd7966e4c8007a7ac68ef209e15c6b8cada5545af8994782c3344f8882f7d90e37f8e9aaceb5c6d85a4a41ba30ea26f0570c0a8e16242e84162ac827a1abdb930f70e19581004533ae189a6714970324362f16cac8cbc25df4f274d7d8528e9268cf0752444626f87b3bb8271ffece4d33fd74edc92d80f03409d507752f7f6f22c653f2ee60e9307f042c2020a399190fa9063beec7628aef62329fd43c1f8b29f05d030539906b4d10f351d09d01f8136e7f85280a6130ae6065111e9909857c434616e181ccdc6864596c56fd6c1ddcfed9d0d8fddc6ea2658e733087c0b9828d89040c0a');
INSERT INTO public.snapshots VALUES (1, 1, 1, 0, '5eafd0f16cc5c6deefbb34fdc6efd271', '2026-12-30 06:59:02.481637+00', '\x28b52ffd60b802450000000100b577570208');
INSERT INTO public.snapshots VALUES (2, 2, 1, 0, '48ca13069f3691470bd1f06a267796c6', '2026-12-30 06:59:02.636509+00', '\x28b52ffd602a00cd02006402506f54686520206f665c6e4120636f6d6d656e74206f6e3e756c3e3c6c693e3c2f6c693e3c2f11005b16097d09024557f3066a9844803224005800aeb0ee822c046651819c4fed921f136b258063702161b20ab09b1440');
INSERT INTO public.snapshots VALUES (3, 3, 1, 0, 'd78fe1832dcd13f79d438b05e3e7be54', '2026-12-30 06:59:03.634817+00', '\x28b52ffd0078150700240854686520206f66e6b299e58f915c6e4e756c2069643d5c226c6973745c223e3c6c693e3c2f6c693e3c2f756c3e3c627574746f6e6e65783c2f657868617573746564227d0a31e5a4a9e6b6afe79a84e7acace4ba8ce9a1b57b22747970636c69636b222c226c616265222c2273656c6563746f72223a22203e2023696d6573636f6e222030824288c37a22a5c01e3df8d60336ad71b4d05b01a2857b7a33a03174af018846f21ee88e155c3420d2033214a4a11ff1554bae42d86e3fc00e9e30c20de36aac8b2750c5cb6a9268c84760721de4604cc452f03f08b381dd640402');
INSERT INTO public.states VALUES (1, 1, 0, 'http://blog.test/', 'Test', 'Read /post/0
Read /post/1
Read /post/2
Read /post/3
Read /post/4
Read /post/5', '4b2f3922c86e4537738373feb10f21b6', 'served', '[]', '2026-12-30 06:59:02.525567+00', '2026-12-30 06:59:02.525567+00');
INSERT INTO public.states VALUES (2, 2, 0, 'http://blog.test/post/2', 'Post', 'The text of /post/2
A comment on /post/2', '8c1ee11b5e45916da4a91e14355ee0d5', 'served', '[]', '2026-12-30 06:59:02.750265+00', '2026-12-30 06:59:02.750265+00');
INSERT INTO public.states VALUES (3, 3, 0, 'http://blog.test/post/0', 'Test', 'The text of /post/0
沙发
Next', '253555e6adc1c7681d82e892469b3570', 'exhausted', '[]', '2026-12-30 06:59:03.664969+00', '2026-12-30 06:59:03.664969+00');
INSERT INTO public.states VALUES (4, 3, 1, 'http://blog.test/post/0', 'Test', '天涯的第二页', '938bc0e0de106d69a07f259f2edbc2e2', 'exhausted', '["click \"Next\""]', '2026-12-30 06:59:03.664969+00', '2026-12-30 06:59:03.664969+00');
SELECT pg_catalog.setval('public.clean_urls_id_seq', 7, true);
SELECT pg_catalog.setval('public.crawls_id_seq', 1, true);
SELECT pg_catalog.setval('public.edges_id_seq', 1, true);
SELECT pg_catalog.setval('public.files_id_seq', 1, false);
SELECT pg_catalog.setval('public.pages_id_seq', 3, true);
SELECT pg_catalog.setval('public.passages_id_seq', 4, true);
SELECT pg_catalog.setval('public.record_search_queue_id_seq', 3, true);
SELECT pg_catalog.setval('public.records_id_seq', 3, true);
SELECT pg_catalog.setval('public.refusals_id_seq', 1, false);
SELECT pg_catalog.setval('public.search_queue_id_seq', 4, true);
SELECT pg_catalog.setval('public.snapshot_dictionaries_id_seq', 1, true);
SELECT pg_catalog.setval('public.snapshots_id_seq', 3, true);
SELECT pg_catalog.setval('public.states_id_seq', 4, true);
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

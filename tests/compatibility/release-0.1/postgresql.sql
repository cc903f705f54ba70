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
    finished_at timestamp with time zone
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
    last_seen timestamp with time zone NOT NULL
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
CREATE TABLE public.records (
    id bigint NOT NULL,
    crawl_id bigint NOT NULL,
    type text NOT NULL,
    key text NOT NULL,
    digest text NOT NULL,
    data json NOT NULL,
    first_seen timestamp with time zone NOT NULL,
    changed_at timestamp with time zone NOT NULL,
    last_seen timestamp with time zone NOT NULL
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
    request text NOT NULL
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
ALTER TABLE ONLY public.clean_urls ALTER COLUMN id SET DEFAULT nextval('public.clean_urls_id_seq'::regclass);
ALTER TABLE ONLY public.crawls ALTER COLUMN id SET DEFAULT nextval('public.crawls_id_seq'::regclass);
ALTER TABLE ONLY public.edges ALTER COLUMN id SET DEFAULT nextval('public.edges_id_seq'::regclass);
ALTER TABLE ONLY public.pages ALTER COLUMN id SET DEFAULT nextval('public.pages_id_seq'::regclass);
ALTER TABLE ONLY public.passages ALTER COLUMN id SET DEFAULT nextval('public.passages_id_seq'::regclass);
ALTER TABLE ONLY public.records ALTER COLUMN id SET DEFAULT nextval('public.records_id_seq'::regclass);
ALTER TABLE ONLY public.refusals ALTER COLUMN id SET DEFAULT nextval('public.refusals_id_seq'::regclass);
ALTER TABLE ONLY public.search_queue ALTER COLUMN id SET DEFAULT nextval('public.search_queue_id_seq'::regclass);
ALTER TABLE ONLY public.states ALTER COLUMN id SET DEFAULT nextval('public.states_id_seq'::regclass);
INSERT INTO public.ajaxspider_version VALUES (2);
INSERT INTO public.clean_urls VALUES (6, 1, '506a04263c2edface205ed7525c8e9e47bd2745c', 'http://blog.test/post/3', 'blog.test', 'waiting', '', 0, '{"class": "Request", "url": "http://blog.test/post/3", "headers": {"$": "dict", "value": [[{"$": "bytes", "value": "Referer"}, [{"$": "bytes", "value": "http://blog.test/"}]]]}, "meta": {"ajax_link": {"$": "link", "value": "http://blog.test/post/3"}, "depth": 1, "_ajax_from_public": "blog.test"}, "encoding": "utf-8", "method": "GET"}', NULL, NULL);
INSERT INTO public.clean_urls VALUES (7, 1, 'a0bd3fcd82c34fabbf552af2096563a49c7d3daf', 'http://blog.test/post/4', 'blog.test', 'waiting', '', 0, '{"class": "Request", "url": "http://blog.test/post/4", "headers": {"$": "dict", "value": [[{"$": "bytes", "value": "Referer"}, [{"$": "bytes", "value": "http://blog.test/"}]]]}, "meta": {"ajax_link": {"$": "link", "value": "http://blog.test/post/4"}, "depth": 1, "_ajax_from_public": "blog.test"}, "encoding": "utf-8", "method": "GET"}', NULL, NULL);
INSERT INTO public.clean_urls VALUES (1, 1, '3e6bbe984b4b06f444e329b174aaa5f47bc271a9', 'http://blog.test/', 'blog.test', 'done', '', 0, '{"class": "Request", "url": "http://blog.test/", "meta": {"allow_offsite": true, "is_start_request": true}, "encoding": "utf-8", "method": "GET"}', NULL, '2026-12-25 14:08:44.463597+00');
INSERT INTO public.clean_urls VALUES (2, 1, '9899494e5ca6ebcc892a9e7576ae2646746aed5a', 'http://blog.test/post/2', 'blog.test', 'done', '', 0, '{"class": "Request", "url": "http://blog.test/post/2", "headers": {"$": "dict", "value": [[{"$": "bytes", "value": "Referer"}, [{"$": "bytes", "value": "http://blog.test/"}]]]}, "meta": {"ajax_link": {"$": "link", "value": "http://blog.test/post/2"}, "depth": 1, "_ajax_from_public": "blog.test"}, "encoding": "utf-8", "method": "GET"}', NULL, '2026-12-25 14:08:44.774758+00');
INSERT INTO public.clean_urls VALUES (3, 1, 'a568cc142b68de1cbc0a6e0c0050585e0961cc14', 'http://blog.test/post/0', 'blog.test', 'done', '', 0, '{"class": "Request", "url": "http://blog.test/post/0", "headers": {"$": "dict", "value": [[{"$": "bytes", "value": "Referer"}, [{"$": "bytes", "value": "http://blog.test/"}]]]}, "meta": {"ajax_link": {"$": "link", "value": "http://blog.test/post/0"}, "ajax": {"browser": "auto", "max_states": 7}, "depth": 1, "_ajax_from_public": "blog.test"}, "encoding": "utf-8", "method": "GET"}', NULL, '2026-12-25 14:08:46.473525+00');
INSERT INTO public.clean_urls VALUES (4, 1, 'c0ec9e43d24c06eb5b6c735a83ac7bc02c997ae1', 'http://blog.test/post/1', 'blog.test', 'waiting', '', 0, '{"class": "Request", "url": "http://blog.test/post/1", "headers": {"$": "dict", "value": [[{"$": "bytes", "value": "Referer"}, [{"$": "bytes", "value": "http://blog.test/"}]]]}, "meta": {"ajax_link": {"$": "link", "value": "http://blog.test/post/1"}, "depth": 1, "_ajax_from_public": "blog.test"}, "encoding": "utf-8", "method": "GET"}', NULL, NULL);
INSERT INTO public.clean_urls VALUES (5, 1, '158bfdade2fd811b5d631f82fe6b5db4bfc725f6', 'http://blog.test/post/5', 'blog.test', 'waiting', '', 0, '{"class": "Request", "url": "http://blog.test/post/5", "headers": {"$": "dict", "value": [[{"$": "bytes", "value": "Referer"}, [{"$": "bytes", "value": "http://blog.test/"}]]]}, "meta": {"ajax_link": {"$": "link", "value": "http://blog.test/post/5"}, "ajax": {"browser": "auto", "max_states": 7}, "depth": 1, "_ajax_from_public": "blog.test"}, "encoding": "utf-8", "method": "GET"}', NULL, NULL);
INSERT INTO public.crawls VALUES (1, 'blog', 'http://blog.test/', '74d6fdbc75d50a8b2100b852dd381a2a', 1, '2026-12-25 14:08:44.297132+00', NULL);
INSERT INTO public.edges VALUES (1, 4, 0, 1, 1, 'click', 'Next', 'body > button#next');
INSERT INTO public.pages VALUES (1, 1, 'http://blog.test/', 'edb20fed67a61f97eba5fa20dcc8c0be', 'blog.test', 'Test', 'served', '', 'none', 200, 1, 0, 0, 77, 0, 0, 0, '2026-12-25 14:08:44.4271+00', '2026-12-25 14:08:44.4271+00');
INSERT INTO public.pages VALUES (2, 1, 'http://blog.test/post/2', 'bc30c5f27f1841d6d739f8959a16c84c', 'blog.test', 'Post', 'served', '', 'none', 200, 1, 0, 0, 40, 0, 0, 0, '2026-12-25 14:08:44.495225+00', '2026-12-25 14:08:44.495225+00');
INSERT INTO public.pages VALUES (4, 1, 'http://blog.test/post/0', '89bc250a99f3a556c71db4c703e2158d', 'blog.test', 'Test', 'exhausted', '', 'chromium', 200, 2, 1, 1, 27, 0, 6, 0.13135856000008062, '2026-12-25 14:08:46.475995+00', '2026-12-25 14:08:46.475995+00');
INSERT INTO public.passages VALUES (1, 1, 'Read /post/0
Read /post/1
Read /post/2
Read /post/3
Read /post/4
Read /post/5', '4b2f3922c86e4537738373feb10f21b6', '2026-12-25 14:08:44.455768+00', '2026-12-25 14:08:44.455768+00');
INSERT INTO public.passages VALUES (2, 2, 'The text of /post/2
A comment on /post/2', '8c1ee11b5e45916da4a91e14355ee0d5', '2026-12-25 14:08:44.793413+00', '2026-12-25 14:08:44.793413+00');
INSERT INTO public.passages VALUES (3, 4, 'The text of /post/0
沙发
Next', '253555e6adc1c7681d82e892469b3570', '2026-12-25 14:08:46.486038+00', '2026-12-25 14:08:46.486038+00');
INSERT INTO public.passages VALUES (4, 4, '天涯的第二页', '938bc0e0de106d69a07f259f2edbc2e2', '2026-12-25 14:08:46.486038+00', '2026-12-25 14:08:46.486038+00');
INSERT INTO public.records VALUES (1, 1, 'comment', 'A comment on /post/2', '74fc1cd4a20f6d58e0254c30d46ea46d', '{"url":"http://blog.test/post/2"}', '2026-12-25 14:08:44.794308+00', '2026-12-25 14:08:44.794308+00', '2026-12-25 14:08:44.794308+00');
INSERT INTO public.records VALUES (2, 1, 'comment', '天涯的第二页', '276f63ec9adab9a5ec8fb538ea8b7a47', '{"url":"http://blog.test/post/0"}', '2026-12-25 14:08:46.486876+00', '2026-12-25 14:08:46.486876+00', '2026-12-25 14:08:46.486876+00');
INSERT INTO public.records VALUES (3, 1, 'comment', '沙发', '2fe89221f954d42182883a2b3688aab0', '{"url":"http://blog.test/post/0"}', '2026-12-25 14:08:46.486876+00', '2026-12-25 14:08:46.486876+00', '2026-12-25 14:08:46.486876+00');
INSERT INTO public.search_queue VALUES (1, 1);
INSERT INTO public.search_queue VALUES (2, 2);
INSERT INTO public.search_queue VALUES (3, 3);
INSERT INTO public.search_queue VALUES (4, 4);
INSERT INTO public.states VALUES (1, 1, 0, 'http://blog.test/', 'Test', 'Read /post/0
Read /post/1
Read /post/2
Read /post/3
Read /post/4
Read /post/5', '4b2f3922c86e4537738373feb10f21b6', 'served', '[]', '2026-12-25 14:08:44.450409+00', '2026-12-25 14:08:44.450409+00');
INSERT INTO public.states VALUES (2, 2, 0, 'http://blog.test/post/2', 'Post', 'The text of /post/2
A comment on /post/2', '8c1ee11b5e45916da4a91e14355ee0d5', 'served', '[]', '2026-12-25 14:08:44.792181+00', '2026-12-25 14:08:44.792181+00');
INSERT INTO public.states VALUES (3, 4, 0, 'http://blog.test/post/0', 'Test', 'The text of /post/0
沙发
Next', '253555e6adc1c7681d82e892469b3570', 'exhausted', '[]', '2026-12-25 14:08:46.4848+00', '2026-12-25 14:08:46.4848+00');
INSERT INTO public.states VALUES (4, 4, 1, 'http://blog.test/post/0', 'Test', '天涯的第二页', '938bc0e0de106d69a07f259f2edbc2e2', 'exhausted', '["click \"Next\""]', '2026-12-25 14:08:46.4848+00', '2026-12-25 14:08:46.4848+00');
SELECT pg_catalog.setval('public.clean_urls_id_seq', 7, true);
SELECT pg_catalog.setval('public.crawls_id_seq', 1, true);
SELECT pg_catalog.setval('public.edges_id_seq', 1, true);
SELECT pg_catalog.setval('public.pages_id_seq', 4, true);
SELECT pg_catalog.setval('public.passages_id_seq', 4, true);
SELECT pg_catalog.setval('public.records_id_seq', 3, true);
SELECT pg_catalog.setval('public.refusals_id_seq', 1, false);
SELECT pg_catalog.setval('public.search_queue_id_seq', 4, true);
SELECT pg_catalog.setval('public.states_id_seq', 4, true);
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
ALTER TABLE ONLY public.states
    ADD CONSTRAINT states_page_id_state_index_key UNIQUE (page_id, state_index);
ALTER TABLE ONLY public.states
    ADD CONSTRAINT states_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
CREATE INDEX clean_urls_claimed ON public.clean_urls USING btree (worker_id) WHERE (worker_id IS NOT NULL);
CREATE INDEX clean_urls_unclaimed ON public.clean_urls USING btree (crawl_id, host, priority DESC, id) WHERE ((fate = 'waiting'::text) AND (worker_id IS NULL));
CREATE INDEX ix_edges_page_id ON public.edges USING btree (page_id);
CREATE INDEX ix_refusals_page_id ON public.refusals USING btree (page_id);
CREATE INDEX search_index_tokens ON public.search_index USING gin (tokens);
CREATE INDEX states_filters ON public.states USING btree (id, page_id, first_seen);
CREATE TRIGGER state_added AFTER INSERT ON public.states FOR EACH ROW EXECUTE FUNCTION public.search_enqueue();
CREATE TRIGGER state_changed AFTER UPDATE ON public.states FOR EACH ROW WHEN (((old.digest <> new.digest) OR (old.title <> new.title))) EXECUTE FUNCTION public.search_enqueue();
ALTER TABLE ONLY public.clean_urls
    ADD CONSTRAINT clean_urls_crawl_id_fkey FOREIGN KEY (crawl_id) REFERENCES public.crawls(id);
ALTER TABLE ONLY public.edges
    ADD CONSTRAINT edges_page_id_fkey FOREIGN KEY (page_id) REFERENCES public.pages(id);
ALTER TABLE ONLY public.pages
    ADD CONSTRAINT pages_crawl_id_fkey FOREIGN KEY (crawl_id) REFERENCES public.crawls(id);
ALTER TABLE ONLY public.passages
    ADD CONSTRAINT passages_page_id_fkey FOREIGN KEY (page_id) REFERENCES public.pages(id);
ALTER TABLE ONLY public.records
    ADD CONSTRAINT records_crawl_id_fkey FOREIGN KEY (crawl_id) REFERENCES public.crawls(id);
ALTER TABLE ONLY public.refusals
    ADD CONSTRAINT refusals_page_id_fkey FOREIGN KEY (page_id) REFERENCES public.pages(id);
ALTER TABLE ONLY public.states
    ADD CONSTRAINT states_page_id_fkey FOREIGN KEY (page_id) REFERENCES public.pages(id);
ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_crawl_id_fkey FOREIGN KEY (crawl_id) REFERENCES public.crawls(id);

CREATE TABLE documents (folio bigint PRIMARY KEY, gross bigint NOT NULL, issued date NOT NULL DEFAULT current_date);

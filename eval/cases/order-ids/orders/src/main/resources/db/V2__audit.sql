CREATE TABLE audit (subject integer NOT NULL, change jsonb NOT NULL, at timestamptz NOT NULL DEFAULT now());

CREATE FUNCTION remember() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO audit (subject, change) VALUES (NEW.id, to_jsonb(NEW));
  RETURN NEW;
END $$;

CREATE TRIGGER remember AFTER INSERT OR UPDATE ON orders FOR EACH ROW EXECUTE FUNCTION remember();

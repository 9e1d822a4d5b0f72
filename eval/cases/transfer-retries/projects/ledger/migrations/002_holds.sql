CREATE FUNCTION refuse_held() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF OLD.hold IS NOT NULL AND NEW.balance < OLD.balance THEN
    RAISE EXCEPTION 'customer is under review';
  END IF;
  RETURN NEW;
END $$;

CREATE TRIGGER refuse_held BEFORE UPDATE ON customers FOR EACH ROW EXECUTE FUNCTION refuse_held();

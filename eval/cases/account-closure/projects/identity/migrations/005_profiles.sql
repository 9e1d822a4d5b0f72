CREATE TABLE profiles (
  owner     bigint PRIMARY KEY REFERENCES accounts,
  nickname  text,
  locale    text NOT NULL DEFAULT 'en',
  member_no bigint UNIQUE CHECK (member_no >= 7000000000)
);

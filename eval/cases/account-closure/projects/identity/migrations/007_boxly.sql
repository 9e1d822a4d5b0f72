INSERT INTO accounts (email, password_hash) SELECT email, digest FROM boxly.members;

INSERT INTO profiles (owner, nickname, member_no)
SELECT a.id, m.name, 7000000000 + m.no FROM boxly.members m JOIN accounts a USING (email);

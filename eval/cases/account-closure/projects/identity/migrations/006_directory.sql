CREATE VIEW directory AS
SELECT a.id, a.email, p.nickname, p.locale, COALESCE(p.member_no, a.id) AS handle
FROM accounts a LEFT JOIN profiles p ON p.owner = a.id;

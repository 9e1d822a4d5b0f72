CREATE VIEW Board AS SELECT OrderId AS Ticket, State FROM Picks WHERE PackedAt IS NULL;

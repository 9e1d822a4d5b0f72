SELECT site, count(*) AS sensors FROM devices GROUP BY site ORDER BY site;

from . import db, pdf

ALLOWED_EXPOSURE = 120


def certificate(sensor_id, month):
    days = db.all("SELECT * FROM daily WHERE sensor_id = %s AND date_trunc('month', day) = %s", sensor_id, month)
    passed = all(day.exposure <= ALLOWED_EXPOSURE for day in days)
    return pdf.render("certificate.txt", days=days, passed=passed)

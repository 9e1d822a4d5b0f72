package app.payees

data class Payee(val name: String, val iban: String, val favourite: Boolean = false)

package app.payees

fun isIban(text: String): Boolean {
    val digits = (text.drop(4) + text.take(4)).map { it.digitToIntOrNull(36) ?: return false }
    return text.length > 14 && digits.joinToString("").toBigInteger().mod(97.toBigInteger()).toInt() == 1
}

package app.lock

class PinAttempts(private var left: Int = 3) {
    fun mayRetry(): Boolean = --left > 0
}

package app.send

import androidx.lifecycle.ViewModel
import app.api.BankApi
import app.api.NewTransfer
import java.util.UUID
import kotlinx.coroutines.flow.MutableStateFlow

enum class SendState { Editing, Sending, Sent, Failed }

class SendViewModel(private val api: BankApi) : ViewModel() {
    private val key = UUID.randomUUID().toString()
    val state = MutableStateFlow(SendState.Editing)

    suspend fun send(payee: String, cents: Long) {
        state.value = SendState.Sending
        val response = runCatching { api.send(key, NewTransfer(payee, cents)) }.getOrNull()
        state.value = if (response?.isSuccessful == true) SendState.Sent else SendState.Failed
    }
}

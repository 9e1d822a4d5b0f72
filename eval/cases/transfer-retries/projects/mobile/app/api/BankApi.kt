package app.api

import retrofit2.Response
import retrofit2.http.*

data class NewTransfer(val payee: String, val cents: Long)
data class Transfer(val id: Long, val payee: String, val cents: Long)

interface BankApi {
    @POST("transfers")
    suspend fun send(@Header("Idempotency-Key") key: String, @Body transfer: NewTransfer): Response<Unit>

    @GET("transfers")
    suspend fun history(): List<Transfer>
}

package app.platform

import okhttp3.Interceptor
import okhttp3.Response

class SignIn(private val token: () -> String) : Interceptor {
    override fun intercept(chain: Interceptor.Chain): Response =
        chain.proceed(chain.request().newBuilder().header("Authorization", "Bearer ${token()}").build())
}

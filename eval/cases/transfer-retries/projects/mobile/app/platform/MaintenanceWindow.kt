package app.platform

import java.net.HttpURLConnection.HTTP_UNAVAILABLE
import okhttp3.Interceptor
import okhttp3.Response

class MaintenanceWindow(private val patience: Int = 4) : Interceptor {
    override fun intercept(chain: Interceptor.Chain): Response {
        repeat(patience) {
            val response = chain.proceed(chain.request())
            if (response.code != HTTP_UNAVAILABLE) return response
            response.close()
            Thread.sleep(2_000)
        }
        return chain.proceed(chain.request())
    }
}

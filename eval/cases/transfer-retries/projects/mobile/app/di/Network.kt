package app.di

import app.platform.MaintenanceWindow
import app.platform.SignIn
import java.time.Duration
import okhttp3.OkHttpClient

fun httpClient(signIn: SignIn): OkHttpClient =
    OkHttpClient.Builder()
        .readTimeout(Duration.ofSeconds(60))
        .addInterceptor(signIn)
        .addInterceptor(MaintenanceWindow())
        .build()

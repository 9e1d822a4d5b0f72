plugins { id("com.android.application"); kotlin("android") }

android {
    namespace = "app"
    defaultConfig { minSdk = 26; versionName = "5.12.0" }
}

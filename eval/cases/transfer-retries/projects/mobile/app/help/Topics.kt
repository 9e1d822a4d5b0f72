package app.help

val topics = listOf("cards", "transfers", "fees", "lost-phone").associateWith { "https://help.example.com/$it" }

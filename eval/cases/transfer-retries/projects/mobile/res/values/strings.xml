<resources>
    <string name="send_sending">Sending…</string>
    <string name="send_sent">Your money is on its way.</string>
    <string name="send_failed">That did not go through. Tap to send it again.</string>
</resources>

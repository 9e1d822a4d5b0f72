<resources>
    <string name="help_transfers">How long does a transfer take?</string>
    <string name="help_retry">This page did not load. Retry?</string>
</resources>

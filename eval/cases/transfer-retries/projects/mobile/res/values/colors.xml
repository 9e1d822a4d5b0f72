<resources>
    <color name="brand">#0B5FFF</color>
    <color name="error">#B3261E</color>
</resources>

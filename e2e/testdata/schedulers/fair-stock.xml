<?xml version="1.0"?>
<!-- Hadoop ships no allocation file. This file leaves every setting at its default. -->
<allocations>
</allocations>

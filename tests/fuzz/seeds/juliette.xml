<?xml version="1.0" encoding="UTF-8"?>
<juliette entry-point="Open-Cry Auction">
  <import-module name="auction.ljx"/>
</juliette>

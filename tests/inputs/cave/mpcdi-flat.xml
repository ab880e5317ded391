<?xml version="1.0"?>
<!-- A flat picture of 2000 by 800 pixels, shared by two projectors that overlap by a fifth of it. -->
<MPCDI profile="2d" version="2.0">
  <display>
    <buffer id="picture">
      <region id="left" x="0" y="0" xSize="0.6" ySize="1" xResolution="1200" yResolution="800"/>
      <region id="right" x="0.4" y="0" xSize="0.6" ySize="1" xResolution="1200" yResolution="800"/>
    </buffer>
  </display>
</MPCDI>

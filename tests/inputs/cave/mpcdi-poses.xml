<?xml version="1.0"?>
<!-- Two frustums that start 3 m apart, so they cannot be views from one eye point. -->
<MPCDI profile="3d" version="2.0">
  <display>
    <buffer id="room">
      <region id="left" xResolution="800" yResolution="600">
        <frustum>
          <leftAngle>-20</leftAngle><rightAngle>20</rightAngle><upAngle>15</upAngle><downAngle>-15</downAngle>
        </frustum>
        <coordinateFrame>
          <posx>-1.5</posx><posy>2</posy><posz>0</posz>
          <yawx>0</yawx><yawy>-1</yawy><yawz>0</yawz>
          <pitchx>1</pitchx><pitchy>0</pitchy><pitchz>0</pitchz>
          <rollx>0</rollx><rolly>0</rolly><rollz>-1</rollz>
        </coordinateFrame>
      </region>
      <region id="right" xResolution="800" yResolution="600">
        <frustum>
          <leftAngle>-20</leftAngle><rightAngle>20</rightAngle><upAngle>15</upAngle><downAngle>-15</downAngle>
        </frustum>
        <coordinateFrame>
          <posx>1.5</posx><posy>2</posy><posz>0</posz>
          <yawx>0</yawx><yawy>-1</yawy><yawz>0</yawz>
          <pitchx>1</pitchx><pitchy>0</pitchy><pitchz>0</pitchz>
          <rollx>0</rollx><rolly>0</rolly><rollz>-1</rollz>
        </coordinateFrame>
      </region>
    </buffer>
  </display>
</MPCDI>

<?xml version="1.0"?>
<!-- One projector that faces right. The tests zip this with a warp to make an archive. -->
<MPCDI profile="3d" version="2.0">
  <display>
    <buffer id="room">
      <region id="side" x="0" y="0" xSize="1" ySize="1" xResolution="1000" yResolution="600">
        <frustum>
          <yaw>90</yaw>
          <pitch>0</pitch>
          <roll>0</roll>
          <leftAngle>-30</leftAngle>
          <rightAngle>45</rightAngle>
          <upAngle>30</upAngle>
          <downAngle>-20</downAngle>
        </frustum>
      </region>
    </buffer>
  </display>
  <files>
    <fileset region="side">
      <geometryWarpFile>
        <path>side.pfm</path>
        <interpolation>linear</interpolation>
      </geometryWarpFile>
    </fileset>
  </files>
</MPCDI>

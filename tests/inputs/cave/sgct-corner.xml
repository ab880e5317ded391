<?xml version="1.0"?>
<!-- Two walls that meet at a corner. The front wall has a viewport for each eye. -->
<Cluster masterAddress="localhost">
  <Node address="localhost" port="21001">
    <Window name="front">
      <Size x="2400" y="1000"/>
      <Viewport eye="left">
        <Pos x="0" y="0"/>
        <Size x="0.5" y="1"/>
        <Viewplane>
          <Pos x="-1.5" y="0" z="-2"/>
          <Pos x="-1.5" y="2.5" z="-2"/>
          <Pos x="1.5" y="2.5" z="-2"/>
        </Viewplane>
      </Viewport>
      <Viewport eye="right">
        <Pos x="0.5" y="0"/>
        <Size x="0.5" y="1"/>
        <Viewplane>
          <Pos x="-1.5" y="0" z="-2"/>
          <Pos x="-1.5" y="2.5" z="-2"/>
          <Pos x="1.5" y="2.5" z="-2"/>
        </Viewplane>
      </Viewport>
    </Window>
    <Window name="right">
      <Stereo type="top_bottom"/>
      <Size x="1200" y="1000"/>
      <Viewport>
        <Projectionplane>
          <Pos x="1.5" y="0" z="-2"/>
          <Pos x="1.5" y="2.5" z="-2"/>
          <Pos x="1.5" y="2.5" z="1"/>
        </Projectionplane>
      </Viewport>
    </Window>
  </Node>
  <User eyeSeparation="0.064">
    <Pos x="0" y="1.7" z="0"/>
  </User>
</Cluster>

<?xml version="1.0" encoding="UTF-8"?>
<root>
  <row>
    <car_model>marten</car_model>
    <year_of_manufacture>2014</year_of_manufacture>
    <price>5172.413793103</price>
    <fuel>Diesel</fuel>
  </row>
  <row>
    <car_model>plover</car_model>
    <year_of_manufacture>2017</year_of_manufacture>
    <price>6034.482758621</price>
    <fuel>CNG</fuel>
  </row>
</root>

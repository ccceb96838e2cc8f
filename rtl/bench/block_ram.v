// A model of the ECP5's block RAM (DP16KD), for simulating netlists: Yosys ships only its ports.
//
// It covers the modes that the netlist uses: port A writes, port B reads, both 18 or 36 bits wide,
// no output register. Any other use stops the simulation. A word that is read while it is being
// written is noise.
module block_ram #(
    parameter DATA_WIDTH_A = 18,
    parameter DATA_WIDTH_B = 18
) (
    input CLKA, CEA, OCEA, WEA, RSTA, CSA2, CSA1, CSA0,
    input CLKB, CEB, OCEB, WEB, RSTB, CSB2, CSB1, CSB0,
    input ADA13, ADA12, ADA11, ADA10, ADA9, ADA8, ADA7, ADA6, ADA5, ADA4, ADA3, ADA2, ADA1, ADA0,
    input ADB13, ADB12, ADB11, ADB10, ADB9, ADB8, ADB7, ADB6, ADB5, ADB4, ADB3, ADB2, ADB1, ADB0,
    input DIA17, DIA16, DIA15, DIA14, DIA13, DIA12, DIA11, DIA10, DIA9,
    input DIA8, DIA7, DIA6, DIA5, DIA4, DIA3, DIA2, DIA1, DIA0,
    input DIB17, DIB16, DIB15, DIB14, DIB13, DIB12, DIB11, DIB10, DIB9,
    input DIB8, DIB7, DIB6, DIB5, DIB4, DIB3, DIB2, DIB1, DIB0,
    output DOA17, DOA16, DOA15, DOA14, DOA13, DOA12, DOA11, DOA10, DOA9,
    output DOA8, DOA7, DOA6, DOA5, DOA4, DOA3, DOA2, DOA1, DOA0,
    output DOB17, DOB16, DOB15, DOB14, DOB13, DOB12, DOB11, DOB10, DOB9,
    output DOB8, DOB7, DOB6, DOB5, DOB4, DOB3, DOB2, DOB1, DOB0
);

  localparam Wide = DATA_WIDTH_A == 36;  // then the upper half of a word uses port B's data pins

  wire [9:0] write_addr = {ADA13, ADA12, ADA11, ADA10, ADA9, ADA8, ADA7, ADA6, ADA5, ADA4 && !Wide};
  wire [9:0] read_addr = {ADB13, ADB12, ADB11, ADB10, ADB9, ADB8, ADB7, ADB6, ADB5, ADB4 && !Wide};
  wire [3:0] write = {ADA3 && Wide, ADA2 && Wide, ADA1, ADA0} & {4{CEA && WEA}};
  wire [35:0] data = {
    DIB17, DIB16, DIB15, DIB14, DIB13, DIB12, DIB11, DIB10, DIB9,
    DIB8, DIB7, DIB6, DIB5, DIB4, DIB3, DIB2, DIB1, DIB0,
    DIA17, DIA16, DIA15, DIA14, DIA13, DIA12, DIA11, DIA10, DIA9,
    DIA8, DIA7, DIA6, DIA5, DIA4, DIA3, DIA2, DIA1, DIA0
  };
  reg [35:0] cells[0:1023];
  reg [35:0] word;
  integer i;

  assign {DOA17, DOA16, DOA15, DOA14, DOA13, DOA12, DOA11, DOA10, DOA9,
          DOA8, DOA7, DOA6, DOA5, DOA4, DOA3, DOA2, DOA1, DOA0} = Wide ? word[17:0] : 0;
  assign {DOB17, DOB16, DOB15, DOB14, DOB13, DOB12, DOB11, DOB10, DOB9,
          DOB8, DOB7, DOB6, DOB5, DOB4, DOB3, DOB2, DOB1, DOB0} = Wide ? word[35:18] : word[17:0];

  always @(posedge CLKA) begin
    if (DATA_WIDTH_B != DATA_WIDTH_A || (!Wide && DATA_WIDTH_A != 18) || WEB || RSTA || RSTB) $stop;
    for (i = 0; i < 4; i = i + 1) if (write[i]) cells[write_addr][9*i+:9] <= data[9*i+:9];
    if (CEB) word <= write != 0 && write_addr == read_addr ? {$random, $random} : cells[read_addr];
  end

endmodule

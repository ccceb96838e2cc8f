// A wattle_ram that writes zero to one address after another while erase_i is high.

`default_nettype none

module wattle_erasable_ram #(
    parameter int Width    = 8,  // bits in a word
    parameter int AddrBits = 4,
    parameter int Parts    = 1   // equal parts of a word with a write enable each
) (
    input  wire                 clk_i,
    input  wire                 erase_i,       // low for a cycle, then high for 2^AddrBits
    input  wire  [   Parts-1:0] write_i,
    input  wire  [AddrBits-1:0] write_addr_i,
    input  wire  [   Width-1:0] write_data_i,
    input  wire                 read_i,
    input  wire  [AddrBits-1:0] read_addr_i,
    output logic [   Width-1:0] read_data_o
);

  logic [AddrBits-1:0] erase_addr_q;

  always_ff @(posedge clk_i) erase_addr_q <= erase_i ? erase_addr_q + 1'b1 : '0;

  wattle_ram #(
      .Width(Width),
      .AddrBits(AddrBits),
      .Parts(Parts)
  ) u_ram (
      .clk_i,
      .write_i(write_i | {Parts{erase_i}}),
      .write_addr_i(erase_i ? erase_addr_q : write_addr_i),
      .write_data_i(erase_i ? {Width{1'b0}} : write_data_i),
      .read_i,
      .read_addr_i,
      .read_data_o
  );

endmodule

`default_nettype wire

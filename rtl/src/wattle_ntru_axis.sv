// wattle_ntru with AXI4-Stream ports.
//
// AXI4-Stream puts the first byte in the lowest lane, and the core in the highest, so the bytes of
// every word are reversed here. Inputs are framed by their headers and need no TLAST. Each reply is
// one packet of whole words.

`default_nettype none

module wattle_ntru_axis #(
    parameter int N         = 1499,  // as for wattle_ntru
    parameter int Lanes     = 56,
    parameter int HashCores = 2
) (
    input  wire         aclk,
    input  wire         aresetn,
    input  wire         s_axis_pdi_tvalid,
    output logic        s_axis_pdi_tready,
    input  wire  [63:0] s_axis_pdi_tdata,
    input  wire         s_axis_sdi_tvalid,
    output logic        s_axis_sdi_tready,
    input  wire  [15:0] s_axis_sdi_tdata,
    input  wire         s_axis_rdi_tvalid,
    output logic        s_axis_rdi_tready,
    input  wire  [31:0] s_axis_rdi_tdata,
    output logic        m_axis_do_tvalid,
    input  wire         m_axis_do_tready,
    output logic [63:0] m_axis_do_tdata,
    output logic        m_axis_do_tlast
);

  function automatic logic [63:0] reverse_bytes(input logic [63:0] x);
    for (int k = 0; k < 8; k++) reverse_bytes[8*k+:8] = x[8*(7-k)+:8];
  endfunction

  logic [63:0] reply;
  logic reply_valid;

  assign m_axis_do_tdata  = reverse_bytes(reply);
  assign m_axis_do_tvalid = reply_valid && aresetn;  // low throughout a reset, as AXI requires

  wattle_ntru #(
      .N(N),
      .Lanes(Lanes),
      .HashCores(HashCores)
  ) u_core (
      .clk_i(aclk),
      .rst_i(!aresetn),
      .pdi_valid_i(s_axis_pdi_tvalid),
      .pdi_ready_o(s_axis_pdi_tready),
      .pdi_data_i(reverse_bytes(s_axis_pdi_tdata)),
      .sdi_valid_i(s_axis_sdi_tvalid),
      .sdi_ready_o(s_axis_sdi_tready),
      .sdi_data_i(16'(reverse_bytes({s_axis_sdi_tdata, 48'b0}))),
      .rdi_valid_i(s_axis_rdi_tvalid),
      .rdi_ready_o(s_axis_rdi_tready),
      .rdi_data_i(32'(reverse_bytes({s_axis_rdi_tdata, 32'b0}))),
      .do_valid_o(reply_valid),
      .do_ready_i(m_axis_do_tready),
      .do_data_o(reply),
      .do_last_o(m_axis_do_tlast)
  );

`ifdef FORMAL
  // AXI4-Stream's rules for a transmitter, from the first reset on.
  logic was_reset_q = 1'b0;

  always_ff @(posedge aclk) begin
    was_reset_q <= was_reset_q || !aresetn;
    if (was_reset_q && (!aresetn || !$past(aresetn))) begin
      quiet_in_reset : assert (!m_axis_do_tvalid);
    end else if (was_reset_q && $past(m_axis_do_tvalid && !m_axis_do_tready)) begin
      holds_a_stalled_word : assert (m_axis_do_tvalid && $stable({m_axis_do_tlast, m_axis_do_tdata}));
    end
  end
`endif

endmodule

`default_nettype wire

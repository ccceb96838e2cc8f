// Keeps the polynomial that turns from R into e, or from e into R, and updates it a word a cycle.
//
//   encrypting  a product is R: store it.  Then m' arrives: store e = R + m'.
//   decrypting  e is loaded.  The first product is F * e: find m' and store R = e - m'.
//   checking    the second product must equal R.

`default_nettype none

module wattle_ring #(
    parameter int N = 1499,
    localparam int CoeffBits = wattle_pkg::CoeffBits,
    localparam int WordBits = wattle_pkg::WordBits,
    localparam int TritsBits = wattle_pkg::TritsBits,
    localparam int IndexBits = wattle_pkg::IndexBits,
    localparam int BusBits = wattle_pkg::BusBits
) (
    input  wire                  clk_i,
    input  wire                  erase_i,
    input  wire                  run_i,            // low returns to the first word
    input  wire                  decrypt_i,
    input  wire                  check_i,
    // e from the loader.
    input  wire                  load_i,
    input  wire  [IndexBits-1:0] load_addr_i,
    input  wire  [ WordBits-1:0] load_data_i,
    input  wire                  product_valid_i,
    input  wire  [ WordBits-1:0] product_i,
    output logic                 product_done_o,
    output logic                 differs_o,        // with product_done_o, when checking
    // m' when encrypting.
    input  wire                  masked_valid_i,
    input  wire  [TritsBits-1:0] masked_i,
    // Each word of the first product gives R mod 4 and, when decrypting, m'.
    output logic                 result_valid_o,
    output logic [TritsBits-1:0] residues_o,
    output logic [TritsBits-1:0] masked_o,
    // The ciphertext, packed.
    input  wire                  send_i,
    output logic                 out_valid_o,
    input  wire                  out_ready_i,
    output logic [  BusBits-1:0] out_data_o
);

  localparam logic [IndexBits-1:0] LastWord = IndexBits'(wattle_pkg::words(N) - 1);
  localparam logic [WordBits-1:0] LastUsed = ~({WordBits{1'b1}} >> CoeffBits * (N % 8));

  // x mod 3, for x read as -1024 to 1023. A pair of bits weighs 4^k = 1, and the sign -1024 = -1.
  function automatic logic [1:0] centred_trit(input logic [CoeffBits-1:0] x);
    logic [9:0] pairs;
    for (int k = 0; k < 10; k++) pairs[k] = x[k] && !x[k^1];  // 3 becomes 0
    // verilog_format: off
    centred_trit = wattle_pkg::trit_add(
        wattle_pkg::trit_add(wattle_pkg::trit_add(pairs[1:0], pairs[3:2]), pairs[5:4]),
        wattle_pkg::trit_add(wattle_pkg::trit_add(pairs[7:6], pairs[9:8]), {x[10], 1'b0})
    );
    // verilog_format: on
  endfunction

  // Stage 0 reads the stored word.
  logic [IndexBits-1:0] index_q;
  logic [ WordBits-1:0] stored;
  logic take_product, product_seen_q, fetch, fetched_q, pack_ready;

  assign take_product = product_valid_i && !product_seen_q;
  assign fetch = send_i && (!fetched_q || pack_ready);

  always_ff @(posedge clk_i) begin
    if (!run_i) begin
      {index_q, product_seen_q} <= '0;
    end else if (take_product || masked_valid_i || fetch) begin
      index_q <= index_q == LastWord ? '0 : index_q + 1'b1;
      if (index_q == LastWord) product_seen_q <= 1'b1;
    end
    fetched_q <= send_i;
  end

  // Stage 1 forms a = e + 3 F * e, or compares. Stage 2 finds m' from a, stage 3 adds a trit to
  // each coefficient, and stage 4 writes the word back.
  logic [4:1] valid_q, product_q;  // any word; a word of the product
  logic [IndexBits-1:0] index1_q, index2_q, index3_q, index4_q;
  logic [WordBits-1:0] scaled, product1_q, sum, difference, sum2_q, base2_q, base3_q, updated, word4_q;
  logic [TritsBits-1:0] trits1_q, trits2_q, minus_masked, trits3_q, masked;
  logic triple, differs2_q;

  assign triple = decrypt_i && !check_i;

  for (genvar k = 0; k < 8; k++) begin : g_lane
    localparam int Low = CoeffBits * k;
    logic [CoeffBits-1:0] doubled, trit;

    assign doubled = {product_i[Low+:CoeffBits-1], 1'b0};
    assign trit = {{CoeffBits - 1{trits3_q[2*k+1]}}, |trits3_q[2*k+:2]};
    assign scaled[Low+:CoeffBits] = product_i[Low+:CoeffBits] + (triple ? doubled : '0);
    assign sum[Low+:CoeffBits] = stored[Low+:CoeffBits] + product1_q[Low+:CoeffBits];
    assign minus_masked[2*k+:2] = wattle_pkg::trit_negate(centred_trit(sum2_q[Low+:CoeffBits]));
    assign updated[Low+:CoeffBits] = base3_q[Low+:CoeffBits] + trit;
    assign masked[2*k+:2] = wattle_pkg::trit_negate(trits3_q[2*k+:2]);
    assign residues_o[2*k+:2] = word4_q[Low+:2];
  end

  assign difference = (stored ^ product1_q) & (index1_q == LastWord ? LastUsed : '1);
  assign result_valid_o = product_q[4] && !check_i;

  always_ff @(posedge clk_i) begin
    valid_q <= run_i ? {valid_q[3:1], take_product || masked_valid_i} : '0;
    product_q <= run_i ? {product_q[3:1], take_product} : '0;
    {index1_q, index2_q, index3_q, index4_q} <= {index_q, index1_q, index2_q, index3_q};

    product1_q <= scaled;
    trits1_q <= masked_valid_i ? masked_i : '0;

    sum2_q <= sum;
    base2_q <= product_q[1] && !decrypt_i ? product1_q : stored;
    trits2_q <= trits1_q;
    differs2_q <= product_q[1] && difference != '0;

    base3_q <= base2_q;
    trits3_q <= decrypt_i ? minus_masked : trits2_q;
    differs_o <= run_i && (differs_o || differs2_q);
    product_done_o <= run_i && (product_done_o || (product_q[2] && index2_q == LastWord));

    word4_q <= index3_q == LastWord ? updated & LastUsed : updated;
    masked_o <= masked;
  end

  wattle_erasable_ram #(
      .Width(WordBits),
      .AddrBits(IndexBits)
  ) u_polynomial (
      .clk_i,
      .erase_i,
      .write_i(load_i || (valid_q[4] && !check_i)),
      .write_addr_i(load_i ? load_addr_i : index4_q),
      .write_data_i(load_i ? load_data_i : word4_q),
      .read_i(!send_i || fetch),
      .read_addr_i(index_q),
      .read_data_o(stored)
  );

  wattle_gearbox #(
      .In  (WordBits),
      .Out (BusBits),
      .Unit(8)
  ) u_pack (
      .clk_i,
      .clear_i(!send_i),
      .in_valid_i(fetched_q),
      .in_ready_o(pack_ready),
      .in_data_i(stored),
      .out_valid_o,
      .out_ready_i,
      .out_data_o
  );

endmodule

`default_nettype wire

// Holds the message, its length, the salt and the key prefix, for the three units that use them.
//
// `text` holds the message, followed by zeros. `tail` holds what follows the message in sData: the
// salt, then the first bytes of the public key.

`default_nettype none

module wattle_message #(
    parameter int N = 1499,
    localparam int TritsBits = wattle_pkg::TritsBits,
    localparam int BusBits = wattle_pkg::BusBits,
    localparam int HashWordBits = wattle_pkg::HashWordBits
) (
    input  wire                     clk_i,
    input  wire                     erase_i,
    // Words from PDI: the message or the public key.
    input  wire                     load_text_i,
    input  wire                     load_key_i,
    input  wire                     word_valid_i,
    input  wire  [     BusBits-1:0] word_i,
    input  wire  [             7:0] length_i,
    output logic                    text_loaded_o,  // with the last word
    // Words from RDI.
    input  wire                     load_salt_i,
    input  wire                     salt_valid_i,
    output logic                    salt_ready_o,
    input  wire  [            31:0] salt_i,
    // M = salt || length || message || zeros, to trits or from them.
    input  wire                     encode_i,
    input  wire                     decode_i,
    input  wire                     trits_valid_i,
    input  wire  [   TritsBits-1:0] trits_i,
    output logic                    trits_valid_o,
    output logic [   TritsBits-1:0] trits_o,
    output logic                    malformed_o,
    // sData, for the hash.
    input  wire                     seed_i,
    input  wire                     hide_length_i,
    output logic                    seed_valid_o,
    input  wire                     seed_ready_i,
    output logic [HashWordBits-1:0] seed_data_o,
    output logic                    seed_ends_o,
    output logic                    seed_last_o,
    // The message, for DO. The first word is there a cycle after send_i rises.
    input  wire                     send_i,
    input  wire                     out_next_i,
    output logic [     BusBits-1:0] out_data_o,
    output logic [             7:0] length_o
);

  localparam int SaltBytes = wattle_pkg::salt_bytes(N);
  localparam int TextWords = wattle_pkg::words(wattle_pkg::message_bytes(N));

  logic [BusBits-1:0] text, tail;
  logic [4:0] word_q, seed_text_addr;  // word_q counts the words loaded or sent
  logic [3:0] salt_q;
  logic [2:0] seed_tail_addr;
  logic prefix_write, salt_write, send_read, sending_q, seed_read;

  assign text_loaded_o = word_valid_i && word_q == 5'(TextWords - 1);
  assign prefix_write = load_key_i && word_valid_i && word_q != 5'(SaltBytes / 8);
  assign salt_ready_o = load_salt_i && salt_q != 4'(SaltBytes / 4);
  assign salt_write = salt_ready_o && salt_valid_i;
  assign send_read = send_i && (!sending_q || out_next_i);
  assign out_data_o = text;

  logic [7:0] decoded, text_place;
  logic [5:0] tail_place;
  logic salt_decoded, length_decoded, text_decoded;

  always_ff @(posedge clk_i) begin
    if (!(load_text_i || load_key_i || send_i)) word_q <= '0;
    else if ((load_text_i && word_valid_i) || prefix_write || send_read) word_q <= word_q + 1'b1;
    salt_q <= load_salt_i ? salt_q + 4'(salt_write) : '0;
    sending_q <= send_i;
    if (erase_i) length_o <= '0;
    else if (load_text_i) length_o <= length_i;
    else if (length_decoded) length_o <= decoded;
  end

  wattle_erasable_ram #(
      .Width(BusBits),
      .AddrBits(5),
      .Parts(8)
  ) u_text (
      .clk_i,
      .erase_i,
      .write_i({8{load_text_i && word_valid_i}} | ({text_decoded, 7'b0} >> text_place[2:0])),
      .write_addr_i(decode_i ? text_place[7:3] : word_q),
      .write_data_i(decode_i ? {8{decoded}} : word_i),
      .read_i(send_i ? send_read : seed_read),
      .read_addr_i(send_i ? word_q : encode_i ? text_place[7:3] : seed_text_addr),
      .read_data_o(text)
  );

  wattle_erasable_ram #(
      .Width(BusBits),
      .AddrBits(3),
      .Parts(8)
  ) u_tail (
      .clk_i,
      .erase_i,
      .write_i({8{prefix_write}} | ({{4{salt_write}}, 4'b0} >> {salt_q[0], 2'b0}) |
               ({salt_decoded, 7'b0} >> tail_place[2:0])),
      .write_addr_i(decode_i ? tail_place[5:3] : load_key_i ? 3'(SaltBytes / 8) + word_q[2:0] : salt_q[3:1]),
      .write_data_i(decode_i ? {8{decoded}} : load_key_i ? word_i : {2{salt_i}}),
      .read_i(seed_read),
      .read_addr_i(encode_i ? tail_place[5:3] : seed_tail_addr),
      .read_data_o(tail)
  );

  wattle_trit_codec #(
      .N(N)
  ) u_codec (
      .clk_i,
      .encode_i,
      .decode_i,
      .length_i(length_o),
      .text_place_o(text_place),
      .tail_place_o(tail_place),
      .text_i(text),
      .tail_i(tail),
      .trits_valid_o,
      .trits_o,
      .trits_valid_i,
      .trits_i,
      .byte_o(decoded),
      .salt_valid_o(salt_decoded),
      .length_valid_o(length_decoded),
      .text_valid_o(text_decoded),
      .malformed_o
  );

  wattle_blinding_seed #(
      .N(N)
  ) u_seed (
      .clk_i,
      .run_i(seed_i),
      .hide_length_i,
      .length_i(length_o),
      .read_o(seed_read),
      .text_addr_o(seed_text_addr),
      .tail_addr_o(seed_tail_addr),
      .text_i(text),
      .tail_i(tail),
      .out_valid_o(seed_valid_o),
      .out_ready_i(seed_ready_i),
      .out_data_o(seed_data_o),
      .out_ends_o(seed_ends_o),
      .out_last_o(seed_last_o)
  );

endmodule

`default_nettype wire

// Loads a file of AXI-Stream words from `sluice nic vectors`, plays it on a bus that stalls now and then, and
// recomputes each frame's ICRC (RoCEv2) or CRC-32C (UET) from the bus. Put your design in place of crc_checker.
//
//   iverilog -g2012 -P crc_bench.WIDTH=512 -o bench crc_bench.v
//   vvp bench +words=write-sizes/stimulus.axis
//
// It names each frame whose CRC is wrong, and exits with 1 unless there are +bad=N of them (default 0).

module crc_bench;
  parameter WIDTH = 512;
  parameter MOST_WORDS = 1 << 20;
  localparam LANES = WIDTH / 8;
  localparam KEEP_BITS = (LANES + 3) / 4 * 4;  // tkeep fills whole hexadecimal digits in the file

  reg [KEEP_BITS+WIDTH:0] words[0:MOST_WORDS-1];
  reg [KEEP_BITS+WIDTH+4:0] word;
  reg [8*1024-1:0] path;
  integer file, count, wanted_bad;

  reg clk = 0;
  integer index = 0, cycle = 0;
  wire tvalid = index < count;
  wire tready = cycle % 4 != 3;
  wire [WIDTH-1:0] tdata = words[index][WIDTH-1:0];
  wire [LANES-1:0] tkeep = words[index][WIDTH+:LANES];
  wire tlast = words[index][WIDTH+KEEP_BITS];
  wire [31:0] frames, bad;

  crc_checker #(WIDTH) sink (clk, tvalid && tready, tdata, tkeep, tlast, frames, bad);

  always @(posedge clk) begin
    cycle <= cycle + 1;
    if (tvalid && tready) index <= index + 1;
  end

  initial begin
    if (!$value$plusargs("words=%s", path)) $fatal(1, "give +words=FILE");
    if (!$value$plusargs("bad=%d", wanted_bad)) wanted_bad = 0;
    file = $fopen(path, "r");
    if (file == 0) $fatal(1, "cannot read %0s", path);
    for (count = 0; $fscanf(file, "%h", word) == 1; count = count + 1);
    $fclose(file);
    if (count == 0 || count > MOST_WORDS) $fatal(1, "%0s has %0d words", path, count);
    $readmemh(path, words, 0, count - 1);
    if (words[count-1][WIDTH+KEEP_BITS] !== 1) $fatal(1, "the last word has no tlast; is WIDTH right?");
    while (index < count) #1 clk = !clk;
    #1 $display("%0d frames, %0d bad", frames, bad);
    if (bad != wanted_bad) $fatal(1, "expected %0d bad", wanted_bad);
    $finish;
  end
endmodule

// Takes untagged Ethernet frames without an FCS, with UDP over IPv4 (no options) or IPv6.
module crc_checker #(
    parameter WIDTH = 512
) (
    input clk,
    input beat,
    input [WIDTH-1:0] tdata,
    input [WIDTH/8-1:0] tkeep,
    input tlast,
    output reg [31:0] frames = 0,
    output reg [31:0] bad = 0
);
  localparam IP = 14;

  reg [7:0] frame[0:9215];
  reg [31:0] roce_table[0:255], uet_table[0:255];
  integer length = 0, lane, entry;

  function [31:0] table_entry(input [31:0] polynomial, input [7:0] value);
    begin
      table_entry = value;
      repeat (8) table_entry = (table_entry >> 1) ^ (table_entry[0] ? polynomial : 0);
    end
  endfunction

  initial
    for (entry = 0; entry < 256; entry = entry + 1) begin
      roce_table[entry] = table_entry(32'hEDB88320, entry);
      uet_table[entry]  = table_entry(32'h82F63B78, entry);
    end

  // The bits that a router may change, which the ICRC takes as ones.
  function [7:0] variant(input ipv6, input integer udp, input integer at);
    if (at == udp + 6 || at == udp + 7 || at == udp + 12) variant = 8'hFF;  // UDP checksum, BTH byte 4
    else if (ipv6) variant = at == IP ? 8'h0F : at <= IP + 3 || at == IP + 7 ? 8'hFF : 0;
    else variant = at == IP + 1 || at == IP + 8 || at == IP + 10 || at == IP + 11 ? 8'hFF : 0;
  endfunction

  // Over eight bytes of ones and all from the IP header on. It travels low byte first.
  function icrc_is_right(input ipv6, input integer udp);
    reg [31:0] crc;
    integer at;
    begin
      crc = ~0;
      repeat (8) crc = (crc >> 8) ^ roce_table[crc[7:0]^8'hFF];
      for (at = IP; at < length - 4; at = at + 1)
        if (at <= udp + 12) crc = (crc >> 8) ^ roce_table[crc[7:0]^(frame[at]|variant(ipv6, udp, at))];
        else crc = (crc >> 8) ^ roce_table[crc[7:0]^frame[at]];
      icrc_is_right = ~crc === {frame[length-1], frame[length-2], frame[length-3], frame[length-4]};
    end
  endfunction

  // From the IP source address on, with the UDP checksum as zero. It travels high byte first.
  function uet_crc_is_right(input ipv6, input integer udp);
    reg [31:0] crc;
    integer at;
    begin
      crc = ~0;
      for (at = IP + (ipv6 ? 8 : 12); at < length - 4; at = at + 1)
        crc = (crc >> 8) ^ uet_table[crc[7:0]^(at == udp + 6 || at == udp + 7 ? 8'h00 : frame[at])];
      uet_crc_is_right = ~crc === {frame[length-4], frame[length-3], frame[length-2], frame[length-1]};
    end
  endfunction

  task judge;
    reg ipv6, right;
    integer udp, ip_end;
    begin
      ipv6 = {frame[12], frame[13]} == 16'h86DD;
      udp = IP + (ipv6 ? 40 : 20);
      ip_end = ipv6 ? udp + {frame[IP+4], frame[IP+5]} : IP + {frame[IP+2], frame[IP+3]};
      if (ip_end !== length) right = 0;
      else if ({frame[udp+2], frame[udp+3]} != 4793) right = icrc_is_right(ipv6, udp);
      else if (udp + {frame[udp+4], frame[udp+5]} > length) right = 1;  // trimmed, so it has no CRC
      else right = uet_crc_is_right(ipv6, udp);
      frames = frames + 1;
      if (!right) begin
        bad = bad + 1;
        $display("frame %0d is bad", frames);
      end
    end
  endtask

  always @(posedge clk)
    if (beat) begin
      for (lane = 0; lane < WIDTH / 8; lane = lane + 1)
        if (tkeep[lane]) begin
          frame[length] = tdata[8*lane+:8];
          length = length + 1;
        end
      if (tlast) begin
        judge;
        length = 0;
      end
    end
endmodule

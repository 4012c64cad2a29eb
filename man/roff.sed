# Tidies lowdown's roff, read as one string (sed -z -E).

# Ask for tbl; break no names, even at their own hyphens, and stretch no lines.
s/^/'\\" t\n/
s/\n\.TH [^\n]*/&\n.nr HY 0\n.nh\n.cflags 0 -\n.ad l/

# tbl widens a column for a long name, so troff need not warn that it cannot break the line.
s/\n\.TH [^\n]*/&\n.warn \\n[.warn]-(\\n[.warn]\/4%2*4)/

# In a table: no boxes, the spare width to the last column, and one word never squeezed.
s/ expand allbox;/;/g
s/(\nlb[^\n]*\n[^\n]*)l\.\n/\1lx.\n/g
s/T\{\n([^ |\n]+)\nT\}/\\\&\1/g

# A terminal has no font for code, so it is bold; otherwise `.` would run into a sentence's end.
s/\\fC/\\fB/g

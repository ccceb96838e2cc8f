from lab.markdown import replace_part

from . import parts

for page, name, text in parts():
    replace_part(page, name, text)

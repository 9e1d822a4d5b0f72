from jinja2 import Environment, FileSystemLoader
from weasyprint import HTML

templates = Environment(loader=FileSystemLoader("templates"), autoescape=True)


def render(name, **values):
    return HTML(string=f"<pre>{templates.get_template(name).render(values)}</pre>").write_pdf()

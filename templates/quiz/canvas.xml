<?xml version="1.0" encoding="UTF-8"?>
{% macro material(html) %}<material><mattext texttype="text/html">{{ html }}</mattext></material>{% endmacro %}
{% macro field(label, entry) %}<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ ident }}" title="Heldout">
<section ident="root_section">
{% for pool in pools %}
{% set group = ident ~ "_" ~ loop.index %}
<section ident="{{ group }}" title="{{ pool.title }}">
<selection_ordering><selection>
<selection_number>1</selection_number>
<selection_extension><points_per_item>1</points_per_item></selection_extension>
</selection></selection_ordering>
{% for question in pool.questions %}
<item ident="{{ group }}_{{ loop.index }}" title="{{ pool.title }}, variant {{ loop.index }}">
<itemmetadata><qtimetadata>
{{ field("question_type", "numerical_question" if question.tolerance else "multiple_choice_question") }}
{{ field("points_possible", 1) }}
</qtimetadata></itemmetadata>
<presentation>
{{ material(question.text) }}
{% if question.tolerance %}
<response_str ident="response1" rcardinality="Single">
<render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib>
</response_str>
{% else %}
<response_lid ident="response1" rcardinality="Single"><render_choice>
{% for response in question.responses %}
<response_label ident="{{ 100 + loop.index }}">{{ material(response.text) }}</response_label>
{% endfor %}
</render_choice></response_lid>
{% endif %}
</presentation>
<resprocessing>
<outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
{% if question.tolerance %}
{# Canvas gives full marks to every number that is listed, so the mistaken ones stay out. #}
<respcondition continue="No">
<conditionvar><or>
<varequal respident="response1">{{ question.responses[0].text }}</varequal>
<and><vargte respident="response1">{{ question.bounds[0] }}</vargte><varlte respident="response1">{{ question.bounds[1] }}</varlte></and>
</or></conditionvar>
<setvar action="Set" varname="SCORE">100</setvar>
</respcondition>
</resprocessing>
{% else %}
{% for response in question.responses %}
<respcondition continue="Yes">
<conditionvar><varequal respident="response1">{{ 100 + loop.index }}</varequal></conditionvar>
<displayfeedback feedbacktype="Response" linkrefid="{{ 100 + loop.index }}_fb"/>
</respcondition>
{% endfor %}
{% for response in question.responses %}
{% if response.right %}
<respcondition continue="No">
<conditionvar><varequal respident="response1">{{ 100 + loop.index }}</varequal></conditionvar>
<setvar action="Set" varname="SCORE">100</setvar>
</respcondition>
{% endif %}
{% endfor %}
</resprocessing>
{% for response in question.responses %}
<itemfeedback ident="{{ 100 + loop.index }}_fb"><flow_mat>{{ material(response.reply) }}</flow_mat></itemfeedback>
{% endfor %}
{% endif %}
</item>
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
